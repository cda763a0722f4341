package dev.halfulp.internal.cpu.bytecode;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_short;

import dev.halfulp.internal.cpu.bytecode.LoopCode.Local;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;

/**
 * Generates a vector form of a pass, as one flat method: the JIT boxes vectors that cross a call. The loop has no branch,
 * so no input can make the JIT throw the compiled code away.
 */
final class VectorEmitter {
    private static final ClassDesc STAGING = LoopCode.describe(Staging.class);

    private final LoopCode loop;
    private final CodeBuilder code;
    private final VectorCode vectors;
    private final int lanes;
    private final IdentityHashMap<Node, Value> values = new IdentityHashMap<>();
    private final IdentityHashMap<Node, Local> fetched = new IdentityHashMap<>();

    /** A vector or a mask, and the kind of its lanes. */
    private record Value(Local local, TypeKind kind) {}

    private VectorEmitter(LoopCode loop, VectorCode vectors, int lanes) {
        this.loop = loop;
        this.code = loop.code;
        this.vectors = vectors;
        this.lanes = lanes;
    }

    static Body generate(VectorRoutine source, int lanes) {
        return LoopCode.define("VectorBody", loop -> {
            var vectors =
                    new VectorCode(loop, lanes, source.routine().arrayTypes().size());
            new VectorEmitter(loop, vectors, lanes).emitLoop(source);
        });
    }

    /** Leaves the number of unfinished lanes on the stack. */
    private void emitLoop(VectorRoutine source) {
        List<Node> nodes = source.nodes();
        List<Node> results = source.routine().outputs();
        code.iconst_0();
        Local count = loop.keep(TypeKind.INT);
        nodes.forEach(this::fetch);
        loop.forEach(lanes, 0, () -> {
            nodes.forEach(this::emit);
            // Ahead of the stores: a mask that is live at a bounds check is turned into bits by a slower route.
            if (!source.unfinished().isEmpty()) {
                recordUnfinished(source.unfinished(), count);
            }
            for (int k = 0; k < results.size(); k++) {
                push(results.get(k));
                vectors.store(
                        source.routine().inputs().size() + k, results.get(k).type(), 0);
            }
        });
        loop.push(count);
    }

    /**
     * Fetches what is the same in every iteration. Making vectors of it is left to the loop, from which the JIT lifts
     * it: a vector that is live across iterations is boxed if the JIT compiles the loop while it runs.
     */
    private void fetch(Node node) {
        if (node instanceof Node.Scalar) {
            loop.pushUniform(node);
            fetched.put(node, loop.keep(LoopCode.kindOf(node.type())));
        } else if (node instanceof Node.Lookup lookup) {
            loop.pushColumn(lookup.table(), lookup.column(), lanes);
            fetched.put(node, loop.keep(TypeKind.REFERENCE));
        }
    }

    private void emit(Node node) {
        TypeKind kind = LoopCode.kindOf(node.type());
        switch (node) {
            case Node.Constant _, Node.Scalar _ -> {
                vectors.pushSpecies(kind);
                if (node instanceof Node.Scalar) {
                    loop.push(fetched.get(node));
                } else {
                    loop.pushUniform(node);
                }
                vectors.broadcast(kind);
                keep(node, kind);
            }
            case Node.Input input -> {
                vectors.load(input.slot(), input.type(), 0);
                keep(node, kind);
            }
            case Node.Lookup lookup -> {
                TypeKind bits = LoopCode.storageKindOf(node.type());
                push(lookup.row());
                if (bits != TypeKind.INT) {
                    vectors.convert(TypeKind.INT, bits);
                }
                pick(
                        loop.keep(TypeKind.REFERENCE),
                        bits,
                        fetched.get(node),
                        0,
                        lookup.table().rows());
                vectors.reinterpret(bits, kind);
                keep(node, kind);
            }
            case Node.Apply apply -> keep(node, operate(apply));
            case Node.Rare _, Node.Call _, Node.Foreign _, Node.Variable _ ->
                throw new IllegalArgumentException("not lowered");
        }
    }

    /** Permutes each register of a column by the rows, and chooses among the results by the rows' higher bits. */
    private void pick(Local rows, TypeKind kind, Local column, int from, int count) {
        if (count <= lanes) {
            loop.push(rows);
            vectors.pushSpecies(kind);
            loop.push(column).loadConstant(from);
            vectors.fromArray(kind);
            vectors.call(kind, "selectFrom", 2);
            return;
        }
        int half = count / 2;
        pick(rows, kind, column, from, half);
        pick(rows, kind, column, from + half, half);
        loop.push(rows);
        vectors.applyConstant(kind, "AND", half);
        vectors.pushOperator("EQ", "Comparison");
        vectors.pushSpecies(kind);
        code.loadConstant(half).conversion(TypeKind.INT, kind);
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
            vectors.applyConstant(kind, operator, constant.pattern());
        } else {
            vectors.pushBinary(operator);
            push(second);
            vectors.lanewise(kind, false);
        }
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
        loop.pushField("staging", STAGING).getfield(STAGING, "unfinished", CD_short.arrayType());
        loop.pushIndex().loadConstant(Integer.numberOfTrailingZeros(lanes)).ishr();

        loop.push(bits).i2s().sastore();
        loop.push(count);
        loop.push(bits)
                .invokestatic(CD_Integer, "bitCount", MethodTypeDesc.of(CD_int, CD_int))
                .iadd();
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
