package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** One thread's fold of terms that lie in memory: one array, or two to multiply. There is vector code for each length of block. */
final class ArrayFold extends Invocation {
    private final BytecodeEmitter emitter;
    private final Type type;
    private final int[] sources;
    private final int target;
    private final LazyBody[] bodies = new LazyBody[Frame.TILE / Summation.LANES + 1];
    private final ScalarFold scalarFold = new ScalarFold();
    private final Frame frame;

    ArrayFold(Routine routine, BytecodeEmitter emitter) {
        super(routine.inputs().size() + 1, routine.scalars().size());
        this.emitter = emitter;
        type = routine.outputs().getFirst().type();
        sources = routine.outputs().stream()
                .mapToInt(output -> ((Node.Input) output).slot())
                .toArray();
        target = routine.inputs().size();
        frame = newFrame(sources.length, MemorySegment.NULL);
    }

    private static Frame newFrame(int arrays, MemorySegment memory) {
        var frame = new Frame(arrays, 0, new Staging());
        frame.folded = new long[Frame.BLOCKS];
        Arrays.fill(frame.segments, memory);
        return frame;
    }

    @Override
    public void run(long rows, long length, Scratch scratch) {
        int terms = (int) length;
        int whole = Math.ceilDiv(terms, Summation.LANES) * Summation.LANES;
        Body body = emitter.vectorBits == 0 ? null : lazy(whole).forElements(rows * length);
        int most = body == null ? 1 : whole == terms ? Frame.BLOCKS : Frame.TILE / whole;
        for (long row = 0; row < rows; row += most) {
            int blocks = (int) Math.min(most, rows - row);
            for (int k = 0; k < sources.length; k++) {
                frame.point(k, segments[sources[k]], offsets[sources[k]] + row * strides[sources[k]]);
                frame.strides[k] = strides[sources[k]];
                if (body != null && whole != terms) {
                    pad(k, terms, whole, blocks, scratch);
                }
            }
            if (body != null) {
                body.run(frame, blocks);
            } else {
                frame.folded[0] = foldInScalarCode(terms);
            }
            for (int block = 0; block < blocks; block++) {
                store(row + block, frame.folded[block]);
            }
        }
    }

    private LazyBody lazy(int terms) {
        if (bodies[terms / Summation.LANES] == null) {
            Type termType = type;
            int arrays = sources.length;
            int lanes = emitter.vectorBits / Byte.SIZE / type.bytes();
            bodies[terms / Summation.LANES] = emitter.shared(
                    List.of(type, arrays, terms),
                    _ -> new LazyBody(
                            emitter.warmer,
                            () -> FoldEmitter.generate(termType, arrays, lanes, terms),
                            zeros -> newFrame(arrays, zeros),
                            1));
        }
        return bodies[terms / Summation.LANES];
    }

    /** Copies blocks to scratch memory, and fills each up with terms that change nothing. */
    private void pad(int array, int terms, int whole, int blocks, Scratch scratch) {
        MemorySegment padded = scratch.area(Scratch.Area.EMITTER, (long) sources.length * Frame.TILE_BYTES);
        long start = (long) array * Frame.TILE_BYTES;
        long room = (long) whole * type.bytes();
        Mover.fill(type, padded, start, Kernel.identity(type).pattern(), (long) blocks * whole);
        for (int block = 0; block < blocks; block++) {
            long from = frame.offsets[array] + block * frame.strides[array];
            MemorySegment.copy(frame.segments[array], from, padded, start + block * room, (long) terms * type.bytes());
        }
        frame.point(array, padded, start);
        frame.strides[array] = room;
    }

    private long foldInScalarCode(int count) {
        Object terms = frame.staging.read(frame, 0, type.bytes(), 0, count);
        Object factors = sources.length == 1 ? null : frame.staging.read(frame, 1, type.bytes(), 0, count);
        return terms instanceof int[] ints
                ? scalarFold.of(ints, (int[]) factors, count, type.isFloat())
                : scalarFold.of((long[]) terms, (long[]) factors, count, type.isFloat());
    }

    private void store(long row, long bits) {
        long offset = offsets[target] + row * strides[target];
        if (type == Type.F32) {
            Type.F64.write(segments[target], offset, Type.F64.encode(type.decode(bits)));
        } else {
            type.write(segments[target], offset, bits);
        }
    }
}
