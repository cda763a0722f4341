package dev.halfulp.internal.bench.accuracy;

import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.conformance.Reference;
import dev.halfulp.internal.math.MathFunction;
import java.util.HexFormat;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.LongStream;

/**
 * Prints the digest of each function that is named, with no code of the math library. A result comes from the descriptor's
 * double, or from MPFR wherever that lies near a midpoint.
 */
public final class MpfrDigest {
    private static final long CHUNK = 1 << 24;

    private MpfrDigest() {}

    public static void main(String[] names) {
        for (String name : names) {
            MathFunction function = MathFunction.named(name)
                    .filter(each -> each.arity() == 1)
                    .orElseThrow(() -> new IllegalArgumentException(name + " is no function of one argument"));
            long digest = LongStream.range(0, (1L << 32) / CHUNK)
                    .parallel()
                    .map(chunk -> of(function, chunk * CHUNK, CHUNK))
                    .sum();
            System.out.println(function.cName() + "\t" + HexFormat.of().toHexDigits(digest));
        }
    }

    /** The sum over some inputs, which are numbered by their bits. */
    static long of(MathFunction function, long first, long count) {
        DoubleBinaryOperator inDouble = Descriptor.of(function).reference().inDouble();
        var mpfr = new Mpfr(400);
        long digest = 0;
        for (long input = first; input < first + count; input++) {
            float x = Float.intBitsToFloat((int) input);
            double value = inDouble.applyAsDouble(x, x);
            float result = Reference.isInDoubt(value) ? mpfr.of(function, x, x).toFloat() : (float) value;
            digest += Integer.toUnsignedLong(Float.floatToIntBits(result)) * (2 * input + 1);
        }
        return digest;
    }
}
