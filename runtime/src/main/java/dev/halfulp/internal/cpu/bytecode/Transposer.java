package dev.halfulp.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;

/** A transposition in plain Java. It reads a few rows at a time, which the cache can hold whatever their stride. */
final class Transposer extends Invocation {
    private static final int BAND = 8;

    private final Type stored;

    Transposer(Type stored) {
        super(2, 0);
        this.stored = stored;
    }

    @Override
    public void run(long rows, long length, Scratch scratch) {
        for (long first = 0; first < rows; first += BAND) {
            for (long column = 0; column < length; column++) {
                copyColumn(
                        offsets[0] + first * strides[0] + column * stored.bytes(),
                        offsets[1]
                                + column * strides[1]
                                + first * stored.arithmetic().bytes(),
                        (int) Math.min(BAND, rows - first));
            }
        }
    }

    private void copyColumn(long from, long to, int count) {
        MemorySegment source = segments[0];
        MemorySegment target = segments[1];
        for (int k = 0; k < count; k++) {
            long at = from + k * strides[0];
            if (stored == Type.F64) {
                target.set(JAVA_LONG_UNALIGNED, to + (long) k * Long.BYTES, source.get(JAVA_LONG_UNALIGNED, at));
            } else {
                int bits = stored == Type.F32
                        ? source.get(JAVA_INT_UNALIGNED, at)
                        : Float.floatToRawIntBits(Float.float16ToFloat(source.get(JAVA_SHORT_UNALIGNED, at)));
                target.set(JAVA_INT_UNALIGNED, to + (long) k * Integer.BYTES, bits);
            }
        }
    }
}
