package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;

/**
 * Maps f32 and f64 values to signed integers, so that back ends need only find the largest integer. -0 is less than +0,
 * and every NaN has the largest key of all.
 */
public final class OrderKeys {
    private OrderKeys() {}

    /** A key that grows with the value, or that falls with it. */
    public static Node key(Node value, boolean rising) {
        Node bits = (rising ? value : value.apply(Op.NEG)).bits();
        Node largest = bits.like(largestKey(value.type()));
        // Negative floats order the other way round, so their magnitude bits are flipped.
        Node flip = bits.shiftRight(8 * value.type().bytes() - 1).and(largest);
        return value.isNaN().select(largest, bits.xor(flip));
    }

    /** The rising key of a float that is not NaN. */
    public static int key(float value) {
        int bits = Float.floatToRawIntBits(value);
        return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
    }

    /** The value of the given type that has a key. */
    public static double value(Type type, long key, boolean rising) {
        double value = type.decode(key < 0 ? key ^ largestKey(type) : key);
        if (Double.isNaN(value)) {
            return Double.NaN;
        }
        return rising ? value : -value;
    }

    private static long largestKey(Type type) {
        return type == Type.F64 ? Long.MAX_VALUE : Integer.MAX_VALUE;
    }

    /** The value of the given type that has a rising key. */
    public static Node value(Node key, Type type) {
        return key.xor(key.shiftRight(8 * type.bytes() - 1).and(largestKey(type)))
                .bitcast(type);
    }
}
