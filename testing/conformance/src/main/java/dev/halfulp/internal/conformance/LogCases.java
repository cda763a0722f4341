package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The logarithm. {@link Digests} covers all of f32; these are the inputs that every device can afford. */
final class LogCases {
    /** The only floats whose logarithm in double rounds to the wrong float, each followed by the right one. */
    private static final double[] HARDEST = {
        0x1.827a74p-7,
        -0x1.1c2b1ep2,
        0x1.2f1fd6p3,
        0x1.1fcbcep1,
        0x1.bacb4ap25,
        0x1.1e0696p4,
        0x1.b121a6p76,
        0x1.a9a3f2p5,
        0x1.6351d8p95,
        0x1.08b512p6
    };

    private LogCases() {}

    static List<Case> all(Scale scale) {
        int halfStride = scale == Scale.TINY ? 61 : 1;
        long floatStride = (1L << 32) / (4L * scale.length) | 1;
        return List.of(
                new Case("log of the hardest floats", LogCases::hardest),
                new Case("log of every half", buffers -> rounded(buffers, DType.F16, strided(1 << 16, halfStride))),
                new Case(
                        "log of a stride through f32",
                        buffers -> rounded(buffers, DType.F32, strided(1L << 32, floatStride))),
                new Case(
                        "log of mixed floats",
                        buffers -> rounded(buffers, DType.F32, Samples.mixed(DType.F32, scale.length, 5))),
                new Case(
                        "log of special floats, thinly and thickly spread",
                        buffers -> rounded(buffers, DType.F32, patchy(scale == Scale.TINY ? 2_000 : 90_000))),
                new Case("log of special floats", buffers -> rounded(buffers, DType.F32, Samples.special(DType.F32))));
    }

    private static long[] strided(long end, long stride) {
        return LongStream.range(0, Math.ceilDiv(end, stride))
                .map(i -> i * stride)
                .toArray();
    }

    /** Ordinary inputs with a subnormal here and there, and one stretch of nothing else. */
    private static long[] patchy(int length) {
        return LongStream.range(0, length)
                .map(i -> i % 397 == 0 || i / 1500 == 14 ? i + 1 : 0x3f000000 + 211 * i)
                .toArray();
    }

    private static void hardest(Buffers buffers) {
        int count = HARDEST.length / 2;
        Buffer x = buffers.of(
                DType.F32,
                IntStream.range(0, 1100)
                        .mapToDouble(i -> HARDEST[i % count * 2])
                        .toArray());
        x.assign(x.log());
        Expect.same(
                IntStream.range(0, 1100)
                        .mapToDouble(i -> HARDEST[i % count * 2 + 1])
                        .toArray(),
                x,
                "log in place");
        Buffer least = buffers.of(DType.F32, 0x1p-149);
        Expect.same(new long[] {0xC2CE8ED0L}, buffers.evaluate(least, least.log()), "log(2^-149)");
    }

    private static void rounded(Buffers buffers, DType dtype, long[] inputs) {
        Type type = Internals.type(dtype);
        long[] expected = Arrays.stream(inputs)
                .mapToDouble(bits -> StrictMath.log(type.decode(bits)))
                .map(new Plain(dtype)::round)
                .mapToLong(type::encode)
                .toArray();
        Buffer x = buffers.ofBits(dtype, inputs);
        Expect.same(expected, buffers.evaluate(x, x.log()), "log");
    }
}
