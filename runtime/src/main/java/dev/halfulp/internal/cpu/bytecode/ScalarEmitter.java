package dev.halfulp.internal.cpu.bytecode;

import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_short;

import dev.halfulp.internal.cpu.bytecode.LoopCode.Local;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Linearizer;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/** Generates the loop of a pass. Rare elements are behind branches. */
final class ScalarEmitter extends Linearizer<Local> {
    private static final ClassDesc MATH = ClassDesc.of(Math.class.getName());

    private static final ClassDesc RARE_CALL = LoopCode.describe(RareCall.class);

    private final LoopCode loop;
    private final CodeBuilder code;
    private final List<Local> arrays = new ArrayList<>();
    private final IdentityHashMap<Node, Local> fetched = new IdentityHashMap<>();

    private ScalarEmitter(LoopCode loop) {
        this.loop = loop;
        this.code = loop.code;
    }

    /** Takes a routine with no operation on f16 but conversions and bit casts, and no call but a {@link RareCall}. */
    static GeneratedLoop generate(Routine routine) {
        return LoopCode.define("ScalarBody", loop -> new ScalarEmitter(loop).emitLoop(routine));
    }

    private void emitLoop(Routine routine) {
        for (Type type : routine.arrayTypes()) {
            loop.pushStaged(arrays.size(), type);
            arrays.add(loop.keep(TypeKind.REFERENCE));
        }
        for (Node node : Graphs.inOrder(routine.outputs())) {
            if (node instanceof Node.Lookup lookup) {
                loop.pushColumn(lookup.table(), lookup.column());
                fetched.put(node, loop.keep(TypeKind.REFERENCE));
            } else if (node instanceof Node.Call call) {
                loop.pushConstant(new RareCall(call.function()), RARE_CALL);
                fetched.put(node, loop.keep(TypeKind.REFERENCE));
            }
        }
        loop.forEach(() -> {
            List<Local> results = linearize(routine.outputs());
            for (int k = 0; k < results.size(); k++) {
                Type type = routine.outputs().get(k).type();
                loop.push(arrays.get(routine.inputs().size() + k));
                loop.pushIndex();
                loop.push(results.get(k));
                loop.toBits(type);
                code.arrayStore(LoopCode.storageKindOf(type));
            }
        });
    }

    @Override
    protected Local emit(Node node, List<Local> operands) {
        Type type = node.type();
        switch (node) {
            case Node.Constant _, Node.Scalar _ -> loop.pushUniform(node);
            case Node.Input input -> {
                loop.push(arrays.get(input.slot()));
                loop.pushIndex().arrayLoad(LoopCode.storageKindOf(type));
                loop.fromBits(type);
            }
            case Node.Lookup lookup -> {
                loop.push(fetched.get(node));
                loop.push(operands.getFirst())
                        .loadConstant(lookup.table().rows() - 1)
                        .iand();
                code.arrayLoad(LoopCode.kindOf(type.bitsType()));
                loop.fromBits(type);
            }
            case Node.Apply apply
            when apply.op() == Op.SELECT ->
                loop.push(operands.get(0)).ifThenElse(_ -> loop.push(operands.get(1)), _ -> loop.push(operands.get(2)));
            case Node.Apply apply -> {
                operands.forEach(loop::push);
                operate(apply.op(), apply.operands().getFirst().type(), type);
            }
            case Node.Call _ -> {
                loop.push(fetched.get(node));
                loop.pushFrame();
                operands.forEach(loop::push);
                code.invokevirtual(
                        RARE_CALL, "apply", MethodTypeDesc.of(CD_double, LoopCode.FRAME, CD_double, CD_double));
            }
            case Node.Rare _, Node.Foreign _, Node.Variable _ -> throw new IllegalArgumentException("not lowered");
        }
        return loop.keep(LoopCode.kindOf(type));
    }

    @Override
    protected Local branch(Type type, Local condition, Local usual, Supplier<Local> exception) {
        loop.push(usual);
        Local result = loop.keep(usual.kind());
        var after = code.newLabel();
        loop.push(condition).ifeq(after);
        loop.push(exception.get());
        loop.pop(result);
        code.labelBinding(after);
        return result;
    }

    private void operate(Op op, Type from, Type to) {
        TypeKind kind = LoopCode.kindOf(from);
        switch (op) {
            case ADD, SUB, MUL, DIV, NEG, AND, OR, XOR -> instruction(kind, op.name());
            case SHIFT_LEFT -> shift(kind, "SHL");
            case SHIFT_RIGHT -> shift(kind, "SHR");
            case SHIFT_RIGHT_UNSIGNED -> shift(kind, "USHR");
            case ABS -> math("abs", kind, 1);
            case MIN -> math("min", kind, 2);
            case MAX -> math("max", kind, 2);
            case FMA -> math("fma", kind, 3);
            case SQRT -> {
                code.conversion(kind, TypeKind.DOUBLE);
                math("sqrt", TypeKind.DOUBLE, 1);
                code.conversion(TypeKind.DOUBLE, kind);
            }
            case EQUAL -> compare(kind, "EQ");
            case NOT_EQUAL -> compare(kind, "NE");
            case LESS -> compare(kind, "LT");
            case LESS_OR_EQUAL -> compare(kind, "LE");
            case CONVERT -> convert(from, to);
            case BITCAST -> {
                loop.toBits(from);
                loop.fromBits(to);
                if (from == Type.F16) {
                    code.i2c();
                }
            }
            case SELECT -> throw new IllegalArgumentException("a select is a branch");
        }
    }

    private void convert(Type from, Type to) {
        if (from == Type.I8) {
            code.i2b();
        } else if (from == Type.U8) {
            code.loadConstant(0xff).iand();
        } else if (from == Type.F16) {
            code.i2s().invokestatic(CD_Float, "float16ToFloat", MethodTypeDesc.of(CD_float, CD_short));
        } else if (to == Type.F16) {
            code.invokestatic(CD_Float, "floatToFloat16", MethodTypeDesc.of(CD_short, CD_float));
        } else {
            code.conversion(LoopCode.kindOf(from), LoopCode.kindOf(to));
        }
    }

    /** The JVM names its instructions by the initial of the type and the operation. */
    private void instruction(TypeKind kind, String operation) {
        code.with(OperatorInstruction.of(Opcode.valueOf(kind.name().charAt(0) + operation)));
    }

    private void shift(TypeKind kind, String operation) {
        code.conversion(kind, TypeKind.INT);
        instruction(kind, operation);
    }

    private void math(String name, TypeKind kind, int arity) {
        ClassDesc type = kind.upperBound();
        code.invokestatic(MATH, name, MethodTypeDesc.of(type, Collections.nCopies(arity, type)));
    }

    private void compare(TypeKind kind, String relation) {
        if (kind != TypeKind.INT) {
            // CMPG counts NaN as greater, which fails every relation used here but NE.
            instruction(kind, kind == TypeKind.LONG ? "CMP" : "CMPG");
        }
        Opcode jump = Opcode.valueOf((kind == TypeKind.INT ? "IF_ICMP" : "IF") + relation);
        code.ifThenElse(jump, CodeBuilder::iconst_1, CodeBuilder::iconst_0);
    }
}
