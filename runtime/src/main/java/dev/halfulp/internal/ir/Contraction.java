package dev.halfulp.internal.ir;

/**
 * A matrix product, and the elementwise work that runs on each of its sums before they reach memory.
 *
 * @param left the type of the left factor
 * @param right that of the right factor. Two types differ only if both are bytes
 * @param epilogue a map over the elements of the result
 * @param input the dense input of the epilogue that is given the sum, in {@link #sumType}, and has no memory
 */
public record Contraction(Type left, Type right, Order order, Kernel epilogue, int input) {
    /** The terms of one chain of {@link Order#CHAINS}, and of one block of {@link Fixed16}. */
    public static final int BLOCK = 256;

    /** How an element's terms are added. */
    public enum Order {
        /**
         * The matrix product's order: one chain of fmas from +0 for each block, and the blocks' sums added in turn from
         * +0.
         */
        CHAINS,
        /**
         * The 64-lane order of {@link Summation}, which linear models and search use. A zero f64 sum may have either
         * sign.
         */
        LANES,
        /** The blocks of 16-bit integers of {@link Fixed16}, for f16 and f32. */
        FIXED16,
        /** Products of bytes, added modulo 2^32, which gives the same sum in any order. */
        BYTES;

        /** The type of the accumulator. */
        public Type sumType(Type operands) {
            return this == LANES ? Type.F64 : operands.arithmetic();
        }

        /** Whether the factors are multiplied as integers. */
        public boolean isInteger() {
            return this == FIXED16 || this == BYTES;
        }
    }

    public Contraction {
        boolean known = order == Order.BYTES
                ? left.isByte() && right.isByte()
                : left == right && left.isFloat() && (order != Order.FIXED16 || left != Type.F64);
        if (!known) {
            throw new IllegalArgumentException("there is no " + order + " product of " + left + " and " + right);
        }
    }

    /** A product of two factors of one type. */
    public Contraction(Type operands, Order order, Kernel epilogue, int input) {
        this(operands, operands, order, epilogue, input);
    }

    public Type sumType() {
        return order.sumType(left);
    }

    /** A text that two contractions share only if they compute the same thing in the same way. */
    public String fingerprint() {
        return left + " " + right + " " + order + " " + input + " " + epilogue.fingerprint();
    }
}
