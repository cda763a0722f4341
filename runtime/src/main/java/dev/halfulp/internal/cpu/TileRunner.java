package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import java.util.Arrays;
import java.util.BitSet;

/** One thread's scratch memory for a kernel, and the running of the kernel's passes over one tile. */
final class TileRunner {
    final Places places;
    final Staging staging = new Staging();

    /** The routine's scalars, the widened ones too. */
    final long[] scalars;

    private final Kernel kernel;
    private final BitSet narrowed;
    private final Plan.Step[] steps;
    private final Frame[] frames;
    private final int[] states;
    private final int firstOutput;
    private final int outputs;

    /** The place of each output, if all are inputs as they stand, so that a reduction need run no pass. */
    private final int[] plainTerms;

    /** Whether it is one pass from arrays to arrays. */
    private final boolean streams;

    private boolean outputsAside;

    /** The tiles still to go one at a time, since a run of them had too many unfinished lanes and was wasted. */
    private int singleTiles;

    TileRunner(Kernel kernel, WideHalves wide, Plan plan) {
        Routine routine = wide.routine();
        this.kernel = kernel;
        narrowed = wide.narrowed();
        steps = plan.steps().toArray(new Plan.Step[0]);
        states = new int[steps.length];
        Arrays.fill(states, Pass.UNSURE);
        firstOutput = routine.inputs().size();
        outputs = routine.outputs().size();
        scalars = new long[routine.scalars().size()];
        places = new Places(kernel, routine, firstOutput + outputs + plan.scratchTiles());
        frames = new Frame[steps.length];
        Arrays.setAll(frames, k -> new Frame(steps[k].places.length, steps[k].scalarSlots.length, staging));
        streams = steps.length == 1 && narrowed.isEmpty() && !places.widens() && places.readsInPlace(false);
        for (int array = 0; streams && array < steps[0].places.length; array++) {
            frames[0].strides[array] = (long) Frame.TILE
                    * routine.arrayTypes().get(steps[0].places[array]).bytes();
        }
        plainTerms = routine.outputs().stream().allMatch(Node.Input.class::isInstance)
                ? routine.outputs().stream()
                        .mapToInt(output -> ((Node.Input) output).slot())
                        .toArray()
                : null;
    }

    void bind(Arguments arguments) {
        places.bind(arguments);
        outputsAside = kernel.kind() == Kernel.Kind.MAP
                && steps[steps.length - 1].pass.rereadsInputs()
                && writesAnInput(arguments);
        int given = kernel.routine().scalars().size();
        for (int slot = 0; slot < scalars.length; slot++) {
            scalars[slot] = slot < given
                    ? arguments.scalar(slot)
                    : Type.F32.encode(Type.F16.decode(arguments.scalar(slot - given)));
        }
        for (int k = 0; k < steps.length; k++) {
            for (int scalar = 0; scalar < steps[k].scalarSlots.length; scalar++) {
                frames[k].scalars[scalar] = scalars[steps[k].scalarSlots[scalar]];
            }
        }
    }

    private boolean writesAnInput(Arguments arguments) {
        int inputs = kernel.access().size();
        for (int output = inputs; output < arguments.arrayCount(); output++) {
            for (int input = 0; input < inputs; input++) {
                if (arguments.memory(input).equals(arguments.memory(output))
                        && arguments.offset(input) == arguments.offset(output)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Computes and stores the outputs of one or more tiles from the start of a range, and gives how many elements that is. */
    int map(long start, long end) {
        int count = (int) Math.min(end - start, Frame.TILE);
        int firstArray = kernel.access().size();
        for (int k = 0; k < outputs; k++) {
            if (outputsAside || narrowed.get(k)) {
                places.useScratch(firstOutput + k);
            } else {
                places.useArray(firstOutput + k, firstArray + k, start);
            }
        }
        places.fetch(start, count);
        int wanted = (int) Math.min((end - start) / Frame.TILE, Frame.BLOCKS);
        if (singleTiles > 0) {
            singleTiles--;
        } else if (wanted > 1 && streams && !outputsAside && states[0] == Pass.SPARSE) {
            int tiles = steps[0].pass.runTiles(frame(0), wanted);
            if (tiles > 0) {
                return tiles * Frame.TILE;
            }
            singleTiles = 4 * Pass.MAX_UNFINISHED_TILES;
        }
        runPasses(count);
        for (int k = 0; k < outputs; k++) {
            if (outputsAside || narrowed.get(k)) {
                places.store(firstOutput + k, narrowed.get(k), firstArray + k, start, count);
            }
        }
        return count;
    }

    /** Computes the outputs of a tile, and points some of a frame's arrays at them. They may be the inputs themselves. */
    void terms(long start, int count, Frame frame, int firstArray) {
        places.fetch(start, count);
        if (plainTerms == null) {
            runPasses(count);
        }
        for (int k = 0; k < outputs; k++) {
            int place = plainTerms == null ? firstOutput + k : plainTerms[k];
            frame.point(firstArray + k, places.segments[place], places.offsets[place]);
        }
    }

    private void runPasses(int count) {
        for (int k = 0; k < steps.length; k++) {
            states[k] = steps[k].pass.run(frame(k), count, states[k]);
        }
    }

    private Frame frame(int step) {
        int[] wanted = steps[step].places;
        for (int array = 0; array < wanted.length; array++) {
            frames[step].point(array, places.segments[wanted[array]], places.offsets[wanted[array]]);
        }
        return frames[step];
    }
}
