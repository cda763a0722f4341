package dev.halfulp.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;

/** One thread's running of a map: the passes of its {@link Plan} over one tile after another. */
final class TiledMap extends Invocation {
    /** A line more than a tile, because a load waits for any store whose address has the same low 12 bits. */
    private static final long PLACE_BYTES = Frame.TILE_BYTES + HostMemory.ALIGNMENT;

    private final Type[] types;
    private final BitSet perRow;
    private final BitSet narrowed;
    private final int inputs;
    private final int firstOutput;

    /** The inputs of f16 that the routine reads as floats. */
    private final int[] widened;

    private final Plan.Step[] steps;
    private final Frame[] frames;
    private final int[] streaks;

    /** Where each place of the plan lies for the tile at hand. */
    private final Frame places;

    private final short[] halves;
    private final float[] floats;

    TiledMap(Routine source, BitSet perRow, WideHalves wide, Plan plan) {
        super(source.arrayTypes().size(), source.scalars().size());
        Routine routine = wide.routine();
        this.perRow = perRow;
        types = source.arrayTypes().toArray(new Type[0]);
        narrowed = wide.narrowed();
        inputs = source.inputs().size();
        firstOutput = routine.inputs().size();
        widened = Graphs.inOrder(routine.outputs()).stream()
                .mapToInt(node -> node instanceof Node.Input input ? input.slot() - inputs : -1)
                .filter(slot -> slot >= 0)
                .distinct()
                .toArray();
        steps = plan.steps().toArray(new Plan.Step[0]);
        streaks = new int[steps.length];
        frames = new Frame[steps.length];
        var staging = new Staging();
        Arrays.setAll(frames, k -> new Frame(steps[k].places.length, steps[k].scalarSlots.length, staging));
        places = new Frame(routine.arrayTypes().size() + plan.scratchTiles(), 0, null);
        halves = new short[narrowed.isEmpty() ? 0 : Frame.TILE];
        floats = new float[narrowed.isEmpty() && widened.length == 0 ? 0 : Frame.TILE];
    }

    @Override
    public void run(long rows, long length, Scratch scratch) {
        MemorySegment tiles = scratch.area(Scratch.Area.EMITTER, places.segments.length * PLACE_BYTES);
        for (int place = 0; place < places.segments.length; place++) {
            places.point(place, tiles, place * PLACE_BYTES);
        }
        bindScalars();
        boolean aside = steps[steps.length - 1].pass.rereadsInputs() && writesAnInput();
        for (long row = 0; row < rows; row++) {
            for (int input = perRow.nextSetBit(0); input >= 0; input = perRow.nextSetBit(input + 1)) {
                long bits = types[input].read(segments[input], address(input, row, 0));
                Mover.fill(types[input], tiles, input * PLACE_BYTES, bits, Math.min(length, Frame.TILE));
            }
            for (long start = 0; start < length; start += Frame.TILE) {
                runTile(row, start, (int) Math.min(length - start, Frame.TILE), aside);
            }
        }
    }

    /** The slots after the routine's own scalars stand for those of f16, as floats. */
    private void bindScalars() {
        for (int k = 0; k < steps.length; k++) {
            for (int scalar = 0; scalar < steps[k].scalarSlots.length; scalar++) {
                int slot = steps[k].scalarSlots[scalar];
                frames[k].scalars[scalar] = slot < scalars.length
                        ? scalars[slot]
                        : Type.F32.encode(Type.F16.decode(scalars[slot - scalars.length]));
            }
        }
    }

    private boolean writesAnInput() {
        for (int output = inputs; output < types.length; output++) {
            for (int input = 0; input < inputs; input++) {
                if (segments[input].address() + offsets[input] == segments[output].address() + offsets[output]) {
                    return true;
                }
            }
        }
        return false;
    }

    private void runTile(long row, long start, int count, boolean aside) {
        for (int array = 0; array < types.length; array++) {
            if (array < inputs ? !perRow.get(array) : !aside && !narrowed.get(array - inputs)) {
                places.point(place(array), segments[array], address(array, row, start));
            }
        }
        for (int input : widened) {
            HalfTiles.widen(places.segments[input], places.offsets[input], floats, count);
            MemorySegment.copy(
                    floats, 0, places.segments[inputs + input], JAVA_FLOAT, places.offsets[inputs + input], count);
        }
        for (int k = 0; k < steps.length; k++) {
            int[] wanted = steps[k].places;
            for (int array = 0; array < wanted.length; array++) {
                frames[k].point(array, places.segments[wanted[array]], places.offsets[wanted[array]]);
            }
            streaks[k] = steps[k].pass.run(frames[k], count, streaks[k]);
        }
        for (int array = inputs; array < types.length; array++) {
            MemorySegment tile = places.segments[place(array)];
            long from = places.offsets[place(array)];
            if (narrowed.get(array - inputs)) {
                MemorySegment.copy(tile, JAVA_FLOAT, from, floats, 0, count);
                HalfTiles.narrow(floats, halves, count);
                MemorySegment.copy(halves, 0, segments[array], JAVA_SHORT_UNALIGNED, address(array, row, start), count);
            } else if (aside) {
                MemorySegment.copy(
                        tile, from, segments[array], address(array, row, start), (long) count * types[array].bytes());
            }
        }
    }

    private int place(int array) {
        return array < inputs ? array : firstOutput + array - inputs;
    }

    private long address(int array, long row, long element) {
        return offsets[array] + row * strides[array] + element * types[array].bytes();
    }
}
