package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One thread's reduction of blocks of a kernel's terms. A light routine is computed inside the fold's own loop. */
final class BlockFolder {
    private final TileRunner runner;
    private final Type type;
    private final int arrays;
    private final int inputs;
    private final ScalarFold scalarFold = new ScalarFold();
    private final Fold fused;

    /** Null unless the terms are halves as they stand. */
    private final Fold streamed;

    private final Fold plain;
    private final Frame fusedFrame;
    private final Frame plainFrame;

    /** A tile for each array of terms, for blocks that are no multiple of the lanes, and then a row of identities. */
    private final MemorySegment padded;

    private long[] folded;

    BlockFolder(TileRunner runner, Kernel kernel, Routine routine, CpuSettings settings) {
        int firstWidened = kernel.access().size();
        this.runner = runner;
        type = routine.outputs().getFirst().type();
        arrays = routine.outputs().size();
        inputs = routine.inputs().size();
        fused = Fold.of(new FoldTerms(routine, firstWidened), settings);
        streamed = FoldTerms.ofHalves(kernel.routine())
                .map(terms -> Fold.of(terms, settings))
                .orElse(null);
        plain = Fold.ofArrays(type, arrays, settings);
        fusedFrame = new Frame(inputs, runner.scalars.length, runner.staging);
        for (int input = firstWidened; input < inputs; input++) {
            fusedFrame.widened[input] = new float[Frame.TILE];
        }
        plainFrame = new Frame(arrays, 0, runner.staging);
        padded = Arena.ofAuto().allocate((arrays + 1L) * Frame.TILE_BYTES, HostMemory.ALIGNMENT);
        for (long lane = 0; lane < Summation.LANES; lane++) {
            type.write(
                    padded,
                    (long) arrays * Frame.TILE_BYTES + lane * type.bytes(),
                    Kernel.identity(type).pattern());
        }
    }

    /**
     * Folds some of the blocks that follow each other from a start on.
     *
     * @param wholeRows whether each block is a row
     * @return how many it has folded: at least one
     */
    int fold(long start, int terms, long wanted, boolean wholeRows) {
        if (terms % Summation.LANES == 0) {
            int blocks = runner.places.readsInPlace(wholeRows) ? (int) Math.min(wanted, Frame.BLOCKS) : 1;
            int finite =
                    streamed != null && runFused(streamed, start, terms, blocks, false) ? finiteResults(blocks) : 0;
            if (finite > 0) {
                return finite;
            }
            blocks = runner.places.widens() ? 1 : blocks;
            if (runFused(fused, start, terms, blocks, true)) {
                return blocks;
            }
        }
        int whole = Math.ceilDiv(terms, Summation.LANES) * Summation.LANES;
        int blocks = (int) Math.min(wanted, Frame.TILE / whole);
        runner.terms(start, terms * blocks, plainFrame, 0);
        for (int array = 0; array < arrays; array++) {
            plainFrame.strides[array] = (long) whole * type.bytes();
            if (whole != terms) {
                pad(array, terms, whole, blocks);
            }
        }
        Loop loop = plain.forBlocks(whole, blocks);
        if (loop != null) {
            loop.run(plainFrame, blocks);
        } else {
            for (int block = 0; block < blocks; block++) {
                plainFrame.folded[block] = foldInScalarCode(block * whole, whole);
            }
        }
        folded = plainFrame.folded;
        return blocks;
    }

    private boolean runFused(Fold fold, long start, int terms, int blocks, boolean widening) {
        Loop loop = fold.forBlocks(terms, blocks);
        if (loop == null) {
            return false;
        }
        runner.places.locate(start, terms);
        if (widening) {
            runner.places.widen(terms, fusedFrame.widened);
        }
        for (int input = 0; input < inputs; input++) {
            fusedFrame.point(input, runner.places.segments[input], runner.places.offsets[input]);
            fusedFrame.strides[input] = runner.places.stride(input, terms);
        }
        System.arraycopy(runner.scalars, 0, fusedFrame.scalars, 0, runner.scalars.length);
        loop.run(fusedFrame, blocks);
        folded = fusedFrame.folded;
        return true;
    }

    private int finiteResults(int blocks) {
        int count = 0;
        while (count < blocks && Float.isFinite(Float.intBitsToFloat((int) folded[count]))) {
            count++;
        }
        return count;
    }

    /** The result of a block of the last call, as {@link Total} takes it. */
    long folded(int block) {
        return Total.widen(type, folded[block]);
    }

    private void pad(int array, int terms, int whole, int blocks) {
        long bytes = (long) terms * type.bytes();
        long room = (long) whole * type.bytes();
        for (int block = 0; block < blocks; block++) {
            long at = (long) array * Frame.TILE_BYTES + block * room;
            MemorySegment.copy(
                    plainFrame.segments[array], plainFrame.offsets[array] + block * bytes, padded, at, bytes);
            MemorySegment.copy(padded, (long) arrays * Frame.TILE_BYTES, padded, at + bytes, room - bytes);
        }
        plainFrame.point(array, padded, (long) array * Frame.TILE_BYTES);
    }

    private long foldInScalarCode(int from, int count) {
        Object terms = runner.staging.read(plainFrame, 0, type.bytes(), from, count);
        Object factors = arrays == 1 ? null : runner.staging.read(plainFrame, 1, type.bytes(), from, count);
        return terms instanceof int[] ints
                ? scalarFold.of(ints, (int[]) factors, count, type.isFloat())
                : scalarFold.of((long[]) terms, (long[]) factors, count, type.isFloat());
    }
}
