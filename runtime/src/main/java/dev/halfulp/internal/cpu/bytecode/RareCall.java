package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.Routine;

/**
 * A function of two doubles that scalar code calls for its rare elements. It is a loop of its own, made on first use: the
 * JIT does not compile a method that is too long.
 */
final class RareCall {
    private final Routine function;
    private volatile GeneratedLoop loop;

    RareCall(Routine function) {
        this.function = function;
    }

    /** Generated code calls this. */
    double apply(LoopFrame caller, double x, double y) {
        if (loop == null) {
            loop = ScalarEmitter.generate(function);
        }
        LoopFrame frame = caller.inner();
        ((long[]) frame.arrays[0])[0] = Double.doubleToRawLongBits(x);
        ((long[]) frame.arrays[1])[0] = Double.doubleToRawLongBits(y);
        loop.run(frame, 1);
        return Double.longBitsToDouble(((long[]) frame.arrays[2])[0]);
    }
}
