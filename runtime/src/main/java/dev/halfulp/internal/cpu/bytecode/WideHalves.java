package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.HalfArithmetic;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * A routine with its halves carried as floats. The Vector API cannot convert them, but the JIT turns a plain loop of
 * conversions into single instructions, so arrays are widened and narrowed a tile at a time, outside the routine.
 *
 * <p>If there are halves, the routine has twice its inputs and scalars: as they are, and then widened.
 *
 * @param narrowed which outputs are floats that are still to be narrowed
 */
record WideHalves(Routine routine, BitSet narrowed) {
    private static final int DROPPED_BITS = 13;

    static WideHalves of(Routine source) {
        var narrowed = new BitSet();
        var outputs = new ArrayList<Node>();
        for (Node output : source.outputs()) {
            boolean computedHalf = output instanceof Node.Call && output.type() == Type.F16;
            narrowed.set(outputs.size(), computedHalf);
            outputs.add(computedHalf ? output.operands().getFirst() : output);
        }
        var widened = new HashMap<Node, Node>();
        Routine lowered = source.withOutputs(outputs)
                .rewrite(HalfArithmetic::lower)
                .rewrite(node -> {
                    if (!(node instanceof Node.Apply apply)
                            || apply.op() != Op.CONVERT
                            || apply.operands().getFirst().type() != Type.F16) {
                        return node;
                    }
                    return switch (apply.operands().getFirst()) {
                        case Node.Input input ->
                            widened.computeIfAbsent(
                                    input,
                                    _ -> new Node.Input(
                                            Type.F32, source.inputs().size() + input.slot()));
                        case Node.Scalar scalar ->
                            new Node.Scalar(Type.F32, source.scalars().size() + scalar.slot());
                        case Node rounded -> roundToHalf(rounded.operands().getFirst());
                    };
                });
        outputs = new ArrayList<>(lowered.outputs());
        for (int k = narrowed.nextSetBit(0); k >= 0; k = narrowed.nextSetBit(k + 1)) {
            outputs.set(k, StoredValues.canonical(outputs.get(k).operands().getFirst()));
        }
        boolean any = source.inputs().contains(Type.F16) || source.scalars().contains(Type.F16);
        return new WideHalves(
                new Routine(twice(source.inputs(), any), twice(source.scalars(), any), outputs), narrowed);
    }

    private static List<Type> twice(List<Type> types, boolean needed) {
        return needed
                ? Stream.concat(types.stream(), types.stream().map(_ -> Type.F32))
                        .toList()
                : types;
    }

    /** The nearest half, as a float. Adding a power of two whose ulp is the half's does the rounding. */
    private static Node roundToHalf(Node value) {
        Node magnitude = value.abs();
        Node binade = magnitude.bits().and(0x7f800000);
        Node withinHalves = binade.max(value.like(0x1p-14).bits())
                .apply(Op.MIN, value.like(0x1p16).bits());
        Node shifter = withinHalves.add(DROPPED_BITS << 23).bitcast(Type.F32);
        Node overflowed = magnitude.add(shifter).sub(shifter).mul(0x1p112).mul(0x1p-112);
        return overflowed.bits().or(value.bits().xor(magnitude.bits())).bitcast(Type.F32);
    }
}
