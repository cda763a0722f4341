package dev.halfulp.internal.conformance;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Seeded inputs. */
final class Samples {
    private Samples() {}

    /** Zeros, infinities, NaNs with payloads, and the ends of the subnormal and normal ranges, with both signs. */
    static long[] special(DType dtype) {
        Type type = Internals.type(dtype);
        long infinity = type.encode(Double.POSITIVE_INFINITY);
        long minNormal = Long.lowestOneBit(infinity);
        long one = type.encode(1);
        return LongStream.of(
                        0,
                        1,
                        minNormal - 1,
                        minNormal,
                        one - 1,
                        one,
                        one + 1,
                        infinity - 1,
                        infinity,
                        infinity + 1,
                        type.encode(Double.NaN) + 5)
                .flatMap(bits -> LongStream.of(bits, bits | type.encode(-0.0)))
                .toArray();
    }

    /** Mostly moderate numbers, among stretches of any bits at all and a sprinkling of special values. */
    static long[] mixed(DType dtype, int length, long seed) {
        var random = new SplittableRandom(seed);
        Type type = Internals.type(dtype);
        long[] special = special(dtype);
        var bits = new long[length];
        for (int i = 0; i < length; i++) {
            if (random.nextInt(100) == 0) {
                bits[i] = special[random.nextInt(special.length)];
            } else {
                bits[i] = i % 3000 < 700 ? type.truncate(random.nextLong()) : type.encode(random.nextDouble(0.01, 4));
            }
        }
        return bits;
    }

    /** Finite numbers of both signs and many sizes, so that every order of addition gives its own sum. */
    static long[] finite(DType dtype, int length, long seed) {
        var random = new SplittableRandom(seed);
        Type type = Internals.type(dtype);
        int reach = dtype == DType.F16 ? 12 : 40;
        var bits = new long[length];
        int scale = 0;
        for (int i = 0; i < length; i++) {
            // Blocks differ in size too, or their sums would add exactly in f64.
            scale = i % 1024 == 0 ? random.nextInt(-reach, 1) : scale;
            bits[i] = type.encode(Math.scalb(random.nextDouble(-1, 1), scale + random.nextInt(12)));
        }
        return bits;
    }
}
