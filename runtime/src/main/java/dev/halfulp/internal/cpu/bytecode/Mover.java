package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;

/** A {@link Move} in plain Java. */
final class Mover extends Invocation {
    /** A bulk copy costs about as much as this many single writes. */
    private static final int WRITES = 16;

    private final Move move;
    private final Type type;
    private final Type indexType;
    private final int target;

    Mover(Move move, Type type, Type indexType) {
        super(Move.ARRAYS, 0);
        this.move = move;
        this.type = type;
        this.indexType = indexType;
        target = move == Move.COPY || move == Move.SPREAD ? 1 : Move.TARGET;
    }

    private static void fill(Type type, MemorySegment memory, long offset, long bits, long count) {
        long written = Math.min(count, WRITES);
        for (long i = 0; i < written; i++) {
            type.write(memory, offset + i * type.bytes(), bits);
        }
        HostMemory.repeat(memory, offset, written * type.bytes(), count * type.bytes());
    }

    @Override
    public void run(long rows, long length, Scratch scratch) {
        for (long row = 0; row < rows; row++) {
            long from = offsets[Move.SOURCE] + row * strides[Move.SOURCE];
            long to = offsets[target] + row * strides[target];
            switch (move) {
                case COPY ->
                    MemorySegment.copy(segments[Move.SOURCE], from, segments[target], to, length * type.bytes());
                case SPREAD -> fill(type, segments[target], to, type.read(segments[Move.SOURCE], from), length);
                case GATHER, SCATTER, SCATTER_ADD ->
                    byIndices(offsets[Move.INDICES] + row * strides[Move.INDICES], from, to, length);
            }
        }
    }

    private void byIndices(long indices, long from, long to, long length) {
        for (long i = 0; i < length; i++) {
            long index = indexType.read(segments[Move.INDICES], indices + i * indexType.bytes());
            long bits = type.read(segments[Move.SOURCE], from + (move == Move.GATHER ? index : i) * type.bytes());
            long at = to + (move == Move.GATHER ? i : index) * type.bytes();
            if (move == Move.SCATTER_ADD) {
                double sum = type.decode(type.read(segments[target], at)) + type.decode(bits);
                bits = type.encode(Double.isNaN(sum) ? Double.NaN : sum);
            }
            type.write(segments[target], at, bits);
        }
    }
}
