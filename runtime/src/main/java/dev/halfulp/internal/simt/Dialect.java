package dev.halfulp.internal.simt;

/**
 * What a target can do, as far as the schedules care.
 *
 * @param shuffles whether threads can exchange values within warps of 32
 * @param fixedArguments whether a launch can change neither parameters passed by value nor name a buffer twice
 */
public record Dialect(boolean shuffles, boolean fixedArguments) {
    public static final Dialect PTX = new Dialect(true, false);
    public static final Dialect OPENCL = new Dialect(false, false);
    public static final Dialect TORNADO = new Dialect(false, true);
}
