package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.BoundedCache;
import java.util.Arrays;

/**
 * A short routine over a tile, in up to three forms that give the same bits: a lean vector loop for ordinary inputs, a
 * general one for tiles that are full of special inputs, and scalar code for what either leaves unfinished.
 */
final class Pass {
    /** Passes are shared by all kernels and devices, so that each is warmed once. */
    private static final BoundedCache<Key, Pass> CACHE = new BoundedCache<>(512);

    /** With more than one lane in this many unfinished, the general loop is cheaper than scalar code. */
    private static final int DENSE = 24;

    /** The tiles that go straight to the general loop before the lean one is tried again. */
    private static final int GENERAL_STREAK = 31;

    private static final short[] NONE_UNFINISHED = new short[Frame.TILE / 2];

    private record Key(String fingerprint, int vectorBits, boolean eager) {}

    private record Form(VectorLoops loops, int lanes, boolean countsTiles) {}

    private final int inputs;
    private final int[] elementBytes;
    private final Loop scalar;
    private final Form lean;
    private final Form general;
    private final boolean rereadsInputs;

    static Pass of(Routine routine, CpuSettings settings) {
        var key = new Key(routine.fingerprint(), settings.vectorBits(), settings.eager());
        return CACHE.get(key, _ -> new Pass(routine.inlinedOnce(), settings));
    }

    private Pass(Routine routine, CpuSettings settings) {
        var ordinary = VectorRoutine.of(routine, false);
        var special = VectorRoutine.of(routine, true);
        inputs = routine.inputs().size();
        elementBytes = routine.arrayTypes().stream().mapToInt(Type::bytes).toArray();
        scalar = ScalarEmitter.generate(routine);
        lean = form(ordinary, settings);
        general = special.unfinished().size() < ordinary.unfinished().size() ? form(special, settings) : null;
        rereadsInputs = !ordinary.unfinished().isEmpty();
    }

    private static Form form(VectorRoutine source, CpuSettings settings) {
        int lanes = source.lanes(settings.vectorBits());
        if (lanes == 0) {
            return null;
        }
        Routine routine = source.routine();
        int arrays = routine.arrayTypes().size();
        boolean countsTiles = source.unfinished().isEmpty();
        VectorLoops.Generator generator = whole -> VectorEmitter.generate(source, lanes, whole);
        return new Form(
                new VectorLoops(
                        generator, countsTiles, arrays, routine.scalars().size(), settings.eager()),
                lanes,
                countsTiles);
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
        Loop vector = whole == 0 ? null : form.loops().forElements(count);
        if (vector == null) {
            runScalar(frame, 0, count);
            return Math.max(streak - 1, 0);
        }
        int unfinished = vector.run(frame, form.countsTiles() && count == Frame.TILE ? 1 : whole);
        if (streak == 0 && general != null && unfinished * DENSE > Math.max(whole, 2 * DENSE)) {
            return run(frame, count, GENERAL_STREAK);
        }
        if (unfinished > 0) {
            finish(frame, unfinished, form.lanes());
        }
        if (whole < count) {
            runScalar(frame, whole, count - whole);
        }
        return Math.max(streak - 1, 0);
    }

    /**
     * Computes many tiles, {@link Frame#strides} apart, in one call if it can: even a short pause between tiles lets the
     * stream from memory run dry.
     */
    boolean runTiles(Frame frame, int tiles) {
        Loop vector = lean == null || !lean.countsTiles() ? null : lean.loops().forElements(Frame.TILE);
        if (vector != null) {
            vector.run(frame, tiles);
        }
        return vector != null;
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
        int end = frame.unfinished.length;
        for (int vector = 0, found = 0; found < unfinished; vector++) {
            vector += Arrays.mismatch(frame.unfinished, vector, end, NONE_UNFINISHED, vector, end);
            for (int bits = frame.unfinished[vector] & 0xffff; bits != 0; bits &= bits - 1) {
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
