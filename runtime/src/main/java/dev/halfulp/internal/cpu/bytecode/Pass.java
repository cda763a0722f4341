package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;

/**
 * A short routine over a tile, in up to three forms that give the same bits: a lean vector loop for ordinary inputs, a
 * general one for tiles that are full of special inputs, and scalar code for what either leaves unfinished.
 */
final class Pass {
    /** With more than one lane in this many unfinished, the general loop is cheaper than scalar code. */
    private static final int DENSE = 24;

    /** How many tiles go straight to the general loop before the lean one is tried again. */
    private static final int GENERAL_STREAK = 32;

    private static final short[] NONE_UNFINISHED = new short[Frame.TILE / 2];

    private record Form(LazyBody body, int lanes) {}

    private final int inputs;
    private final int[] elementBytes;
    private final Body scalar;
    private final Form lean;
    private final Form general;
    private final boolean rereadsInputs;

    Pass(Routine routine, BytecodeEmitter emitter) {
        var ordinary = VectorRoutine.of(routine, false);
        var special = VectorRoutine.of(routine, true);
        inputs = routine.inputs().size();
        elementBytes = routine.arrayTypes().stream().mapToInt(Type::bytes).toArray();
        scalar = ScalarEmitter.generate(routine);
        lean = form(ordinary, emitter);
        general = special.nodes().size() > ordinary.nodes().size() ? form(special, emitter) : null;
        rereadsInputs = !ordinary.unfinished().isEmpty();
    }

    private static Form form(VectorRoutine source, BytecodeEmitter emitter) {
        int lanes = source.lanes(emitter.vectorBits);
        if (lanes == 0 || !(emitter.warmer.eager || Jvm.compilesMasks(lanes))) {
            return null;
        }
        Function<MemorySegment, Frame> madeUp = zeros -> {
            var frame = new Frame(
                    source.routine().arrayTypes().size(),
                    source.routine().scalars().size(),
                    new Staging());
            Arrays.fill(frame.segments, zeros);
            return frame;
        };
        return new Form(
                new LazyBody(emitter.warmer, () -> VectorEmitter.generate(source, lanes), madeUp, Frame.TILE / 2),
                lanes);
    }

    /** Whether inputs are read again after outputs are written, so that the two must not share memory. */
    boolean rereadsInputs() {
        return rereadsInputs;
    }

    /**
     * Computes the first elements of a tile.
     *
     * @param streak what this method returned for the previous tile, or 0
     */
    int run(Frame frame, int count, int streak) {
        Form form = streak > 0 ? general : lean;
        int whole = form == null ? 0 : count & -form.lanes();
        Body vector = whole == 0 ? null : form.body().forElements(count);
        int done = vector == null ? 0 : whole;
        if (vector != null) {
            int unfinished = vector.run(frame, whole);
            if (unfinished * DENSE > Math.max(whole, 2 * DENSE) && streak == 0 && general != null) {
                return run(frame, count, GENERAL_STREAK);
            }
            finish(frame, unfinished, form.lanes());
        }
        if (done < count) {
            runScalar(frame, done, count - done);
        }
        return Math.max(streak - 1, 0);
    }

    private void runScalar(Frame frame, int from, int count) {
        for (int array = 0; array < inputs; array++) {
            frame.staging.read(frame, array, elementBytes[array], from, count);
        }
        scalar.run(frame, count);
        for (int array = inputs; array < elementBytes.length; array++) {
            frame.staging.write(frame, array, elementBytes[array], from, count);
        }
    }

    private void finish(Frame frame, int unfinished, int lanes) {
        if (unfinished == 0) {
            return;
        }
        short[] marks = frame.staging.unfinished;
        int end = marks.length;
        for (int vector = 0, found = 0; found < unfinished; vector++) {
            vector += Arrays.mismatch(marks, vector, end, NONE_UNFINISHED, vector, end);
            for (int bits = marks[vector] & 0xffff; bits != 0; bits &= bits - 1) {
                frame.staging.elements[found++] = vector * lanes + Integer.numberOfTrailingZeros(bits);
            }
        }
        for (int array = 0; array < inputs; array++) {
            frame.staging.gather(frame, array, elementBytes[array], unfinished);
        }
        scalar.run(frame, unfinished);
        for (int array = inputs; array < elementBytes.length; array++) {
            frame.staging.scatter(frame, array, elementBytes[array], unfinished);
        }
    }
}
