package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** One thread's scratch memory for a kernel, and the running of the kernel's passes over one tile. */
final class TileRunner {
    private final Plan.Step[] steps;
    private final Frame[] frames;
    private final Frame foldFrame;
    private final int[] streaks;
    private final int[] elementBytes;
    private final int inputs;
    private final Type termType;

    /** Whether the terms of a reduction are its first input as it stands. */
    private final boolean foldsInput;

    /** Whether an output that is also an input must be computed aside. */
    private final boolean unsafeInPlace;

    /** A tile for each output and each scratch place. */
    private final MemorySegment scratch;

    /** For each place, its segment, its offset at element 0, and its bytes an element; scratch tiles have 0 there. */
    private final MemorySegment[] segments;

    private final long[] origins;
    private final int[] strides;
    private Arguments arguments;
    private boolean outputsAside;

    TileRunner(Kernel kernel, Plan plan) {
        Routine routine = kernel.routine();
        steps = plan.steps().toArray(new Plan.Step[0]);
        streaks = new int[steps.length];
        elementBytes = kernel.arrayTypes().stream().mapToInt(Type::bytes).toArray();
        inputs = routine.inputs().size();
        termType = kernel.termType();
        foldsInput = routine.outputs().getFirst() instanceof Node.Input input && input.slot() == 0;
        unsafeInPlace = steps[steps.length - 1].pass.rereadsInputs();

        int tiles = routine.outputs().size() + plan.scratchTiles();
        scratch = Arena.ofAuto().allocate(scratchOffset(inputs + tiles), HostMemory.ALIGNMENT);
        var staging = new Staging();
        foldFrame = new Frame(1, 0, staging);
        frames = new Frame[steps.length];
        Arrays.setAll(frames, k -> new Frame(steps[k].places.length, steps[k].scalarSlots.length, staging));
        segments = new MemorySegment[inputs + tiles];
        origins = new long[segments.length];
        strides = new int[segments.length];
    }

    private long scratchOffset(int place) {
        return (long) (place - inputs) * Frame.TILE_BYTES;
    }

    void bind(Arguments next) {
        arguments = next;
        outputsAside = unsafeInPlace && writesAnInput();
        int direct = outputsAside ? inputs : elementBytes.length;
        for (int place = 0; place < segments.length; place++) {
            strides[place] = place < direct ? elementBytes[place] : 0;
            segments[place] = place < direct ? segment(place) : scratch;
            origins[place] = place < direct ? next.offset(place) * strides[place] : scratchOffset(place);
        }
        for (int k = 0; k < steps.length; k++) {
            for (int array = 0; array < steps[k].places.length; array++) {
                frames[k].segments[array] = segments[steps[k].places[array]];
            }
            for (int scalar = 0; scalar < steps[k].scalarSlots.length; scalar++) {
                frames[k].scalars[scalar] = next.scalar(steps[k].scalarSlots[scalar]);
            }
        }
    }

    private boolean writesAnInput() {
        for (int output = inputs; output < elementBytes.length; output++) {
            for (int input = 0; input < inputs; input++) {
                if (arguments.memory(input).equals(arguments.memory(output))
                        && arguments.offset(input) == arguments.offset(output)) {
                    return true;
                }
            }
        }
        return false;
    }

    private MemorySegment segment(int array) {
        return ((HostMemory) arguments.memory(array)).segment();
    }

    /** Computes the outputs of the tile that starts at an element. */
    void map(long start, int count) {
        for (int k = 0; k < steps.length; k++) {
            int[] places = steps[k].places;
            for (int array = 0; array < places.length; array++) {
                frames[k].offsets[array] = origins[places[array]] + start * strides[places[array]];
            }
            streaks[k] = steps[k].pass.run(frames[k], count, streaks[k]);
        }
        for (int output = inputs; outputsAside && output < elementBytes.length; output++) {
            long bytes = elementBytes[output];
            long target = (arguments.offset(output) + start) * bytes;
            MemorySegment.copy(scratch, origins[output], segment(output), target, count * bytes);
        }
    }

    /**
     * Computes and folds one or more blocks from the start of a range.
     *
     * @return how many of {@link #folded} it has set
     */
    int fold(Fold fold, long start, long end) {
        int count = (int) Math.min(end - start, Frame.TILE);
        int place = foldsInput && count % Summation.LANES == 0 ? 0 : inputs;
        if (place == inputs) {
            map(start, count);
            for (; count % Summation.LANES != 0; count++) {
                termType.write(scratch, (long) count * termType.bytes(), Fold.identity(termType));
            }
        } else if (count == Frame.TILE) {
            count *= (int) Math.min((end - start) / Frame.TILE, Frame.FOLD_BLOCKS);
        }
        foldFrame.segments[0] = segments[place];
        foldFrame.offsets[0] = origins[place] + start * strides[place];
        fold.run(foldFrame, count);
        return Math.ceilDiv(count, Frame.TILE);
    }

    long folded(int block) {
        return foldFrame.folded[block];
    }

    /** The first position in a tile whose integer term is the given one, or the last position. */
    int find(long term, long start, int count) {
        map(start, count);
        int i = 0;
        while (i < count - 1 && termType.read(scratch, (long) i * termType.bytes()) != termType.truncate(term)) {
            i++;
        }
        return i;
    }
}
