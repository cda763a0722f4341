package dev.halfulp.internal.conformance;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.Expr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Slices, overlaps, transfers and sizes. */
final class MemoryCases {
    private MemoryCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (DType dtype : DType.values()) {
            cases.add(new Case("tails and offsets in " + dtype, buffers -> tails(buffers, dtype, scale)));
        }
        cases.add(new Case("overlapping slices", buffers -> overlaps(buffers, scale)));
        cases.add(new Case("transfers", buffers -> transfers(buffers, scale)));
        cases.add(new Case("new buffers hold zeros", MemoryCases::zeroFill));
        cases.add(new Case("misuse is refused", MemoryCases::misuse));
        if (scale == Scale.NORMAL) {
            cases.add(new Case("2^29 + 1 floats", buffers -> large(buffers, DType.F32, (1L << 29) + 1)));
            cases.add(new Case("2^31 + 1 halves", buffers -> large(buffers, DType.F16, (1L << 31) + 1), false));
        }
        return cases;
    }

    private static void tails(Buffers buffers, DType dtype, Scale scale) {
        var expected = new double[140];
        Buffer x = buffers.zeros(dtype, expected.length);
        for (int offset = 0; offset < 8; offset += scale == Scale.TINY ? 7 : 1) {
            for (int length = 0; length <= 130; length += scale == Scale.TINY ? 13 : 1) {
                Buffer part = x.slice(offset, length);
                part.assign(part.add(1));
                for (int i = offset; i < offset + length; i++) {
                    expected[i]++;
                }
                Expect.same(expected, x, "x + 1 on " + length + " from " + offset);
            }
        }
    }

    private static void overlaps(Buffers buffers, Scale scale) {
        int n = scale.length;
        Buffer x = buffers.of(
                DType.F32, IntStream.rangeClosed(0, n).asDoubleStream().toArray());
        x.slice(1, n).assign(x.slice(0, n));
        Expect.same(
                IntStream.rangeClosed(0, n).mapToDouble(i -> Math.max(i - 1, 0)).toArray(), x, "a shift up");
        double[] before = Buffers.valuesOf(x);
        x.slice(1, n - 1).assign(x.slice(0, n - 1).add(x.slice(2, n - 1)));
        double[] after = before.clone();
        for (int i = 1; i < n; i++) {
            after[i] = before[i - 1] + before[i + 1];
        }
        Expect.same(after, x, "a sum of neighbours");
    }

    private static void transfers(Buffers buffers, Scale scale) {
        var values = new float[3 * scale.longLength + 1];
        for (int i = 0; i < values.length; i++) {
            values[i] = Float.intBitsToFloat(i);
        }
        Buffer x = buffers.zeros(DType.F32, values.length + 2L);
        x.slice(1, values.length).copyFrom(values);
        Expect.that(Arrays.equals(values, x.slice(1, values.length).toFloatArray()), "an array comes back the same");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment end = arena.allocate(JAVA_FLOAT, 2);
            x.slice(values.length, 2).copyTo(end);
            try (Buffer copy = buffers.device.upload(end)) {
                Expect.same(new long[] {values.length - 1, 0}, Buffers.bitsOf(copy), "a native segment");
            }
        }
    }

    private static void zeroFill(Buffers buffers) {
        for (int length : new int[] {1, 1001, 1024}) {
            try (Buffer dirty = buffers.device.allocate(DType.F16, length)) {
                dirty.assign(Expr.of(7));
            }
            Expect.same(new double[length], buffers.zeros(DType.F16, length), "memory that was used before");
        }
    }

    private static void misuse(Buffers buffers) {
        Buffer x = buffers.zeros(DType.F32, 4);
        Buffer longer = buffers.zeros(DType.F32, 5);
        Buffer wide = buffers.zeros(DType.F64, 4);
        Expect.refusal(IllegalArgumentException.class, "lengths differ: 4 and 5", () -> x.assign(longer.log()));
        Expect.refusal(IllegalArgumentException.class, "types differ: F32 and F64", () -> x.add(wide));
        Expect.refusal(IllegalArgumentException.class, "lengths differ", () -> x.copyTo(new float[3]));
        Expect.refusal(IllegalArgumentException.class, "types differ", () -> wide.copyTo(new float[8]));
        Expect.refusal(IndexOutOfBoundsException.class, "4", () -> x.slice(2, 3));
        Expect.refusal(IllegalArgumentException.class, "-1", () -> buffers.zeros(DType.F32, -1));
        Expect.refusal(DeviceMemoryException.class, (1L << 60) + " bytes", () -> buffers.zeros(DType.F32, 1L << 58));
        Expect.same(4, x.add(1).sum(), "a sum after the refusals");
    }

    private static void large(Buffers buffers, DType dtype, long length) {
        if (length > buffers.device.maxLength(dtype)) {
            Expect.refusal(DeviceMemoryException.class, "largest buffer", () -> buffers.zeros(dtype, length));
            return;
        }
        Buffer x = buffers.zeros(dtype, length);
        x.slice(length - 1, 1).assign(Expr.of(3));
        Expect.that(x.argmax() == length - 1, "argmax is the last index");
        x.assign(x.add(1));
        Expect.same(new double[] {1, 4}, x.slice(length - 2, 2), "the last elements");
        Expect.same((double) (length + 3), x.sum(), "the sum");
    }
}
