package dev.halfulp.coefficients;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Derives the constants of x^(-1/n). A float's bits are nearly its logarithm, so a constant less 1/n of them is a guess g at
 * that power. The true one is g times the same power of x g^n, which lies in a short range.
 */
final class RootGenerator {
    private RootGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("RootConstants");
        root(file, "SQUARE", 2, bits -> bits >> 1);
        root(file, "CUBE", 3, bits -> (bits >> 16) * (0x10000 / 3));
        return file;
    }

    private static void root(ConstantsFile file, String name, int n, IntUnaryOperator share) {
        int one = Float.floatToRawIntBits(1f);
        int constant = one + share.applyAsInt(one);
        DoubleSummaryStatistics products = IntStream.range(1 << 8, 255 << 8)
                .flatMap(leading -> IntStream.of(leading << 15, (leading << 15) + 0x7fff))
                .mapToDouble(bits -> Float.intBitsToFloat(bits)
                        * StrictMath.pow(Float.intBitsToFloat(constant - share.applyAsInt(bits)), n))
                .summaryStatistics();
        double centre = (float) ((products.getMin() + products.getMax()) / 2);
        file.bits(name + "_GUESS", "What a share of the bits of x is taken from.", constant);
        file.number(name + "_CENTRE", "The middle of the range of x g^" + n + ".", centre);
        file.numbers(
                name + "_CORRECTION",
                "The power -1/" + n + " of that product, in its distance from the middle, to 2^-22.",
                MinimaxFit.coarse(
                                e -> new BigDecimal(StrictMath.pow(centre + e.doubleValue(), -1.0 / n)),
                                _ -> 1,
                                products.getMin() - centre,
                                products.getMax() - centre)
                        .polynomial(4, Precision.FLOAT));
    }
}
