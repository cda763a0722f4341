package dev.halfulp.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Where each array of a plan lies for the tile at hand: the routine's inputs, its outputs, then scratch tiles. An input is
 * read where it is if it can be, and is otherwise laid out in a tile of its own.
 */
final class Places {
    final MemorySegment[] segments;

    /** In bytes. */
    final long[] offsets;

    private final Access[] access;
    private final Type[] types;

    /** The widened inputs that the routine reads. */
    private final int[] widened;

    private final MemorySegment scratch;
    private final short[] halves;
    private final float[] floats;
    private Arguments arguments;

    Places(Kernel kernel, Routine routine, int count) {
        access = kernel.access().toArray(new Access[0]);
        types = kernel.arrayTypes().toArray(new Type[0]);
        segments = new MemorySegment[count];
        offsets = new long[count];
        scratch = Arena.ofAuto().allocate(tileOffset(count), HostMemory.ALIGNMENT);
        int staged = List.of(types).contains(Type.F16) ? Frame.TILE : 0;
        halves = new short[staged];
        floats = new float[staged];
        widened = Graphs.inOrder(routine.outputs()).stream()
                .filter(Node.Input.class::isInstance)
                .mapToInt(input -> ((Node.Input) input).slot())
                .filter(slot -> slot >= access.length)
                .distinct()
                .toArray();
        for (int place = 0; place < count; place++) {
            useScratch(place);
        }
    }

    /** A line more than a tile, because a load waits for any store whose address has the same low 12 bits. */
    private static long tileOffset(int place) {
        return place * (Frame.TILE_BYTES + (long) HostMemory.ALIGNMENT);
    }

    void bind(Arguments next) {
        arguments = next;
    }

    /** Readies the inputs for the elements from a start on. */
    void fetch(long start, int count) {
        locate(start, count);
        widen(count, null);
    }

    /** Widens the halves that have been located, to tiles of their own or else to the given arrays. */
    void widen(int count, float[][] arrays) {
        for (int input : widened) {
            int half = input - access.length;
            HalfTiles.widen(segments[half], offsets[half], arrays == null ? floats : arrays[input], count);
            if (arrays == null) {
                MemorySegment.copy(floats, 0, scratch, JAVA_FLOAT, offsets[input], count);
            }
        }
    }

    boolean widens() {
        return widened.length > 0;
    }

    /** Readies the inputs as they are stored. */
    void locate(long start, int count) {
        for (int input = 0; input < access.length; input++) {
            switch (access[input]) {
                case DENSE -> useArray(input, input, start);
                case PER_COLUMN -> repeatRow(input, start % arguments.columns(), count);
                case PER_ROW -> repeatEach(input, start, count);
                case GATHERED, GATHERED_COLUMNS -> gather(input, start, count);
            }
        }
    }

    /** Whether every input is read in place for any run of whole rows, or of elements if there are no rows. */
    boolean readsInPlace(boolean wholeRows) {
        for (Access each : access) {
            if (each != Access.DENSE && !(wholeRows && each == Access.PER_COLUMN)) {
                return false;
            }
        }
        return true;
    }

    /** The bytes from one such run of an input to the next. */
    long stride(int input, int count) {
        return input < access.length && access[input] == Access.DENSE ? (long) count * types[input].bytes() : 0;
    }

    void useArray(int place, int array, long element) {
        use(place, arguments.segment(array), address(array, element));
    }

    void useScratch(int place) {
        use(place, scratch, tileOffset(place));
    }

    private void use(int place, MemorySegment segment, long offset) {
        segments[place] = segment;
        offsets[place] = offset;
    }

    /** Copies a tile to an array, narrowing it if it holds floats that stand for halves. */
    void store(int place, boolean narrowed, int array, long start, int count) {
        if (narrowed) {
            MemorySegment.copy(scratch, JAVA_FLOAT, offsets[place], floats, 0, count);
            HalfTiles.narrow(floats, halves, count);
            MemorySegment.copy(halves, 0, arguments.segment(array), JAVA_SHORT, address(array, start), count);
        } else {
            MemorySegment.copy(
                    scratch,
                    offsets[place],
                    arguments.segment(array),
                    address(array, start),
                    (long) count * types[array].bytes());
        }
    }

    /** An element of an input of integers. */
    long index(int input, int element) {
        return types[input].read(segments[input], offsets[input] + (long) element * types[input].bytes());
    }

    private long address(int array, long element) {
        return (arguments.offset(array) + element) * types[array].bytes();
    }

    private void repeatRow(int input, long column, int count) {
        long columns = arguments.columns();
        if (column + count <= columns) {
            useArray(input, input, column);
            return;
        }
        useScratch(input);
        int bytes = types[input].bytes();
        long head = (columns - column) * bytes;
        MemorySegment.copy(arguments.segment(input), address(input, column), scratch, offsets[input], head);
        long rest = (long) count * bytes - head;
        MemorySegment.copy(
                arguments.segment(input),
                address(input, 0),
                scratch,
                offsets[input] + head,
                Math.min(rest, columns * bytes));
        HostMemory.repeat(scratch, offsets[input] + head, columns * bytes, rest);
    }

    private void repeatEach(int input, long start, int count) {
        useScratch(input);
        Type type = types[input];
        MemorySegment source = arguments.segment(input);
        long row = start / arguments.columns();
        long run = (row + 1) * arguments.columns() - start;
        for (long done = 0; done < count; done += run, run = arguments.columns()) {
            long bits = type.read(source, address(input, row++));
            long at = offsets[input] + done * type.bytes();
            long length = Math.min(run, count - done);
            // A copy costs as much as a dozen or two writes.
            long written = Math.min(length, 16);
            for (int i = 0; i < written; i++) {
                type.write(scratch, at + (long) i * type.bytes(), bits);
            }
            HostMemory.repeat(scratch, at, written * type.bytes(), length * type.bytes());
        }
    }

    private void gather(int input, long start, int count) {
        useScratch(input);
        Type type = types[input];
        MemorySegment source = arguments.segment(input);
        long columns = arguments.columns();
        long column = start % columns;
        long origin = address(input, start / columns * arguments.stride(input));
        for (int i = 0; i < count; i++) {
            type.write(
                    scratch,
                    offsets[input] + (long) i * type.bytes(),
                    type.read(source, origin + index(input - 1, i) * type.bytes()));
            if (++column == columns) {
                column = 0;
                origin += arguments.stride(input) * type.bytes();
            }
        }
    }
}
