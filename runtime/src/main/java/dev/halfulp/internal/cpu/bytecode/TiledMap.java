package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;

/** Runs a map on one thread: all its passes over one tile, and then over the next. */
final class TiledMap extends Invocation {
    private final List<Type> types;
    private final BitSet perRow;
    private final int inputs;
    private final List<Pass> passes;
    private final LoopFrame[] frames;

    /** The copy of each input and output. An input that nothing reads has none. */
    private final Object[] copies;

    TiledMap(Routine routine, BitSet perRow, List<Pass> passes) {
        super(routine.arrayTypes().size(), routine.scalars().size());
        this.perRow = perRow;
        this.passes = passes;
        types = routine.arrayTypes();
        inputs = routine.inputs().size();
        copies = new Object[types.size()];
        frames = new LoopFrame[passes.size()];
        var places = new HashMap<List<Object>, Object>();
        for (int k = 0; k < frames.length; k++) {
            Pass pass = passes.get(k);
            var arrays = new Object[pass.places().size()];
            for (int array = 0; array < arrays.length; array++) {
                int place = pass.places().get(array);
                Type type = pass.types().get(array);
                arrays[array] = places.computeIfAbsent(List.of(place, type), _ -> Staging.allocate(type));
                if (place < copies.length) {
                    copies[place] = arrays[array];
                }
            }
            frames[k] = new LoopFrame(arrays, pass.scalarSlots().size());
        }
    }

    @Override
    public void run(long rows, long length, Scratch scratch) {
        for (int k = 0; k < frames.length; k++) {
            for (int scalar = 0; scalar < frames[k].scalars.length; scalar++) {
                frames[k].scalars[scalar] = scalars[passes.get(k).scalarSlots().get(scalar)];
            }
        }
        for (long row = 0; row < rows; row++) {
            for (int input = perRow.nextSetBit(0); input >= 0; input = perRow.nextSetBit(input + 1)) {
                if (copies[input] != null) {
                    long bits = types.get(input).read(segments[input], address(input, row, 0));
                    Staging.fill(copies[input], bits, (int) Math.min(length, Staging.TILE));
                }
            }
            for (long start = 0; start < length; start += Staging.TILE) {
                runTile(row, start, (int) Math.min(length - start, Staging.TILE));
            }
        }
    }

    private void runTile(long row, long start, int count) {
        for (int input = 0; input < inputs; input++) {
            if (copies[input] != null && !perRow.get(input)) {
                Staging.read(types.get(input), segments[input], address(input, row, start), copies[input], count);
            }
        }
        for (int k = 0; k < frames.length; k++) {
            passes.get(k).body().run(frames[k], count);
        }
        for (int output = inputs; output < copies.length; output++) {
            Staging.write(types.get(output), copies[output], segments[output], address(output, row, start), count);
        }
    }

    private long address(int array, long row, long element) {
        return offsets[array]
                + row * strides[array]
                + element * types.get(array).bytes();
    }
}
