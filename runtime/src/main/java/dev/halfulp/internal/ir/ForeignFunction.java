package dev.halfulp.internal.ir;

/**
 * Someone else's function from f32s to an f32.
 *
 * @param source what defines it, in the language of the back end that is to run it; empty for a built-in function
 */
public record ForeignFunction(String symbol, String source) {
    public Routine routine(int arity) {
        return Routine.of(Type.F32, arity, arguments -> new Node.Foreign(this, arguments));
    }
}
