package dev.halfulp.internal.ir;

/**
 * A function of f32 or f64 values that is not halfulp's, such as a vendor's or a user's, for benchmarks to compare
 * with.
 *
 * @param source what defines it, in the language of the back end that is to run it; empty for a built-in function
 */
public record ForeignFunction(String symbol, String source) {
    public Routine routine(int arity) {
        return routine(Type.F32, arity);
    }

    public Routine routine(Type type, int arity) {
        return Routine.of(type, arity, arguments -> new Node.Foreign(this, arguments));
    }
}
