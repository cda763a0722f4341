package dev.halfulp.internal.ir;

/**
 * A matrix product, and the elementwise work that runs on each of its sums before they reach memory.
 *
 * @param operands the type of both factors
 * @param epilogue a map over the elements of the result
 * @param input the dense input of the epilogue that is given the sum, in {@link #sumType}, and has no memory
 */
public record Contraction(Type operands, Order order, Kernel epilogue, int input) {
    /** The terms of one chain of {@link Order#CHAINS}. */
    public static final int BLOCK = 256;

    /** The order in which an element's terms are added. Each is taken in by an fma, in the factors' arithmetic type. */
    public enum Order {
        /** The matrix product's: one chain from +0 for each block, and the blocks' sums added in turn from +0. */
        CHAINS,
        /** That of {@link Summation}, which linear models and search keep. The zero of its f64 sum may have either sign. */
        LANES;

        public Type sumType(Type operands) {
            return this == LANES ? Type.F64 : operands.arithmetic();
        }
    }

    public Type sumType() {
        return order.sumType(operands);
    }

    /** A text that two contractions share only if they compute the same thing in the same way. */
    public String fingerprint() {
        return operands + " " + order + " " + input + " " + epilogue.fingerprint();
    }
}
