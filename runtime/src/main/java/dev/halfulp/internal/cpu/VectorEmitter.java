package dev.halfulp.internal.cpu;

import java.util.ArrayList;
import java.lang.classfile.CodeBuilder;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.lang.constant.MethodTypeDesc;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.TypeKind;
import static java.lang.constant.ConstantDescs.CD_short;
import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.halfulp.internal.cpu.LoopCode.Local;

/**
 * Generates a vector form of a pass, as one flat method: the JIT boxes vectors that cross a call. The loop has no branch,
 * so no input can make the JIT throw the compiled code away.
 */
final class VectorEmitter {
    private final LoopCode loop;
    private final CodeBuilder code;
    private final VectorCode vectors;
    private final int lanes;
    private final IdentityHashMap<Node, Value> values = new IdentityHashMap<>();
    private final IdentityHashMap<Node, List<Local>> columns = new IdentityHashMap<>();

    /** A vector or a mask, and the kind of its lanes. */
    private record Value(Local local, TypeKind kind) {}

    private VectorEmitter(LoopCode loop, int lanes) {
        this.loop = loop;
        this.code = loop.code;
        this.vectors = new VectorCode(code, lanes);
        this.lanes = lanes;
    }

    static Loop generate(VectorRoutine source, int lanes) {
        int arrays = source.routine().inputs().size() + source.routine().outputs().size();
        return LoopCode.define("VectorLoop", arrays, loop -> new VectorEmitter(loop, lanes).emitLoop(source));
    }

    private void emitLoop(VectorRoutine source) {
        List<Node> nodes = source.nodes();
        nodes.forEach(this::hoist);
        code.iconst_0();
        Local count = loop.keep(TypeKind.INT);
        Routine routine = source.routine();
        loop.forEach(lanes, () -> {
            nodes.forEach(this::emit);
            for (int k = 0; k < routine.outputs().size(); k++) {
                store(routine.inputs().size() + k, routine.outputs().get(k));
            }
            if (!source.unfinished().isEmpty()) {
                recordUnfinished(source.unfinished(), count);
            }
        });
        loop.push(count).i2l();
    }

    /** Emits what is the same in every iteration. */
    private void hoist(Node node) {
        if (node instanceof Node.Constant || node instanceof Node.Scalar) {
            TypeKind kind = LoopCode.kindOf(node.type());
            vectors.pushSpecies(kind);
            loop.pushUniform(node);
            vectors.broadcast(kind);
            keep(node, kind);
        } else if (node instanceof Node.Lookup lookup) {
            TypeKind kind = LoopCode.kindOf(node.type().bitsType());
            var parts = new ArrayList<Local>();
            for (int row = 0; row < lookup.table().rows(); row += lanes) {
                vectors.pushSpecies(kind);
                loop.pushColumn(lookup.table(), lookup.column(), lanes);
                code.loadConstant(row);
                vectors.fromArray(kind);
                parts.add(loop.keep(TypeKind.REFERENCE));
            }
            columns.put(node, parts);
        }
    }

    private void emit(Node node) {
        TypeKind kind = LoopCode.kindOf(node.type());
        switch (node) {
            case Node.Constant _, Node.Scalar _ -> {}
            case Node.Input input -> load(input);
            case Node.Lookup lookup -> {
                TypeKind bits = LoopCode.kindOf(node.type().bitsType());
                push(lookup.row());
                if (bits != TypeKind.INT) {
                    vectors.convert(TypeKind.INT, bits);
                }
                pick(loop.keep(TypeKind.REFERENCE), bits, columns.get(node));
                vectors.reinterpret(bits, kind);
                keep(node, kind);
            }
            case Node.Apply apply -> keep(node, operate(apply));
            case Node.Rare _, Node.Call _, Node.Variable _ -> throw new IllegalArgumentException("not lowered");
        }
    }

    private void load(Node.Input input) {
        boolean half = input.type() == Type.F16;
        TypeKind kind = LoopCode.kindOf(input.type());
        vectors.pushSpecies(half ? TypeKind.SHORT : kind);
        loop.pushAddress(input.slot(), input.type(), 0);
        vectors.load(half ? TypeKind.SHORT : kind);
        if (half) {
            vectors.convert(TypeKind.SHORT, kind);
            applyConstant(kind, "AND", 0xffff);
        }
        keep(input, kind);
    }

    private void store(int array, Node node) {
        TypeKind kind = push(node);
        if (node.type() == Type.F16) {
            vectors.convert(kind, TypeKind.SHORT);
            kind = TypeKind.SHORT;
        }
        loop.pushAddress(array, node.type(), 0);
        vectors.store(kind);
    }

    /** Permutes each register of a column by the rows, and chooses among the results by the rows' higher bits. */
    private void pick(Local rows, TypeKind kind, List<Local> parts) {
        if (parts.size() == 1) {
            loop.push(rows);
            loop.push(parts.getFirst());
            vectors.call(kind, "selectFrom", 2);
            return;
        }
        int half = parts.size() / 2;
        pick(rows, kind, parts.subList(0, half));
        pick(rows, kind, parts.subList(half, parts.size()));
        loop.push(rows);
        applyConstant(kind, "AND", half * lanes);
        vectors.pushOperator("EQ", "Comparison");
        vectors.pushSpecies(kind);
        code.loadConstant(half * lanes).conversion(TypeKind.INT, kind);
        vectors.broadcast(kind);
        vectors.compare(kind);
        vectors.blend(kind);
    }

    /** Leaves the result on the stack, and gives the kind of its lanes. */
    private TypeKind operate(Node.Apply node) {
        List<Node> operands = node.operands();
        Node last = operands.getLast();
        TypeKind result = LoopCode.kindOf(node.type());
        String method = node.op().name().toLowerCase(Locale.ROOT);
        if (node.op() == Op.SELECT) {
            push(operands.get(2));
            push(operands.get(1));
            vectors.castMask(push(operands.get(0)), result);
            vectors.blend(result);
            return result;
        }
        TypeKind kind = push(operands.getFirst());
        if (last.type() == Type.BOOL) {
            vectors.castMask(push(last), kind);
            vectors.combineMasks(method);
            return kind;
        }
        switch (node.op()) {
            case XOR -> lanewise(kind, "XOR", last);
            case SHIFT_LEFT -> lanewise(kind, "LSHL", last);
            case SHIFT_RIGHT -> lanewise(kind, "ASHR", last);
            case SHIFT_RIGHT_UNSIGNED -> lanewise(kind, "LSHR", last);
            case EQUAL -> compare(kind, "EQ", last);
            case NOT_EQUAL -> compare(kind, "NE", last);
            case LESS -> compare(kind, "LT", last);
            case LESS_OR_EQUAL -> compare(kind, "LE", last);
            case CONVERT -> vectors.convert(kind, result);
            case BITCAST -> vectors.reinterpret(kind, result);
            default -> {
                operands.subList(1, operands.size()).forEach(this::push);
                vectors.call(kind, method, operands.size());
            }
        }
        return node.type() == Type.BOOL ? kind : result;
    }

    private void lanewise(TypeKind kind, String operator, Node second) {
        if (second instanceof Node.Constant constant) {
            applyConstant(kind, operator, constant.pattern());
        } else {
            pushBinary(operator);
            push(second);
            vectors.lanewise(kind, false);
        }
    }

    private void applyConstant(TypeKind kind, String operator, long value) {
        pushBinary(operator);
        code.loadConstant(value).conversion(TypeKind.LONG, kind);
        vectors.lanewise(kind, true);
    }

    private void pushBinary(String operator) {
        vectors.pushOperator(operator, operator.equals("AND") || operator.equals("XOR") ? "Associative" : "Binary");
    }

    private void compare(TypeKind kind, String relation, Node second) {
        vectors.pushOperator(relation, "Comparison");
        push(second);
        vectors.compare(kind);
    }

    private void recordUnfinished(List<Node> conditions, Local count) {
        TypeKind kind = push(conditions.getFirst());
        for (Node condition : conditions.subList(1, conditions.size())) {
            vectors.castMask(push(condition), kind);
            vectors.combineMasks("or");
        }
        vectors.maskToBits();
        Local bits = loop.keep(TypeKind.INT);
        loop.pushField("unfinished", CD_short.arrayType());
        loop.pushIndex().loadConstant(Integer.numberOfTrailingZeros(lanes)).ishr();
        loop.push(bits).i2s().sastore();
        loop.push(count);
        loop.push(bits).invokestatic(CD_Integer, "bitCount", MethodTypeDesc.of(CD_int, CD_int)).iadd();
        loop.pop(count);
    }

    private TypeKind push(Node node) {
        Value value = values.get(node);
        loop.push(value.local());
        return value.kind();
    }

    private void keep(Node node, TypeKind kind) {
        values.put(node, new Value(loop.keep(TypeKind.REFERENCE), kind));
    }
}
