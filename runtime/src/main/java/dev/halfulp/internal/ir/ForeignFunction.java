package dev.halfulp.internal.ir;

/**
 * Someone else's function from f32s to an f32, or from f64s to an f64.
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
