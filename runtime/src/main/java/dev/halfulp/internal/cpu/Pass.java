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

    /** The most tiles in a call of a loop that leaves lanes unfinished. Unless they are dense, those fit in one tile. */
    static final int MAX_UNFINISHED_TILES = 16;

    /** The state of a run of tiles whose last had few unfinished lanes, and that of one where it may have had many. */
    static final int SPARSE = 0;

    static final int UNSURE = 1;

    /** Each more than that stands for a tile that goes straight to the general loop before the lean one is tried again. */
    private static final int GENERAL_STREAK = UNSURE + 31;

    private static final short[] NONE_UNFINISHED = new short[MAX_UNFINISHED_TILES * Frame.TILE / 2];

    private record Key(String fingerprint, int vectorBits, boolean eager) {}

    private record Form(VectorLoops loops, int lanes) {}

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
        general = special.nodes().size() > ordinary.nodes().size() ? form(special, settings) : null;
        rereadsInputs = !ordinary.unfinished().isEmpty();
    }

    private static Form form(VectorRoutine source, CpuSettings settings) {
        int lanes = source.lanes(settings.vectorBits());
        if (lanes == 0) {
            return null;
        }
        Routine routine = source.routine();
        int arrays = routine.arrayTypes().size();

        VectorLoops.Generator generator = whole -> VectorEmitter.generate(source, lanes, settings.registers(), whole);
        return new Form(new VectorLoops(generator, arrays, routine.scalars().size(), settings.eager()), lanes);
    }

    /** Whether inputs are read again after outputs are written, so that the two must not share memory. */
    boolean rereadsInputs() {
        return rereadsInputs;
    }

    /**
     * Computes the first elements of a tile.
     *
     * @param state what this method returned for the previous tile, or {@link #UNSURE}
     */
    int run(Frame frame, int count, int state) {
        Form form = state > UNSURE ? general : lean;
        int whole = form == null ? 0 : count & -form.lanes();
        Loop vector = whole == 0 ? null : form.loops().forElements(count);
        if (vector == null) {
            runScalar(frame, 0, count);
            return Math.max(state - 1, UNSURE);
        }
        int unfinished = vector.run(frame, count == Frame.TILE ? 1 : whole);
        boolean dense = unfinished * DENSE > Math.max(whole, 2 * DENSE);
        if (dense && state <= UNSURE && general != null) {
            return run(frame, count, GENERAL_STREAK);
        }
        finish(frame, unfinished, form.lanes());
        if (whole < count) {
            runScalar(frame, whole, count - whole);
        }
        return state > UNSURE ? state - 1 : dense ? UNSURE : SPARSE;
    }

    /**
     * Computes some of many adjacent tiles in one call, and gives how many, which may be none. Even a short pause between
     * tiles lets the stream from memory run dry, and unfinished lanes are cheaper by the dozen.
     */
    int runTiles(Frame frame, int wanted) {
        int tiles = Math.min(wanted, rereadsInputs ? MAX_UNFINISHED_TILES : Frame.BLOCKS);
        Loop vector = lean == null ? null : lean.loops().forElements(Frame.TILE);
        if (vector == null) {
            return 0;
        }
        int unfinished = vector.run(frame, tiles);
        if (unfinished * DENSE > tiles * Frame.TILE) {
            return 0;
        }
        finish(frame, unfinished, lean.lanes());
        return tiles;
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
