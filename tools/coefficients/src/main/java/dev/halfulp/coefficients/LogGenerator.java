package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.DOUBLE;
import static dev.halfulp.coefficients.Precision.FLOAT;
import static dev.halfulp.coefficients.Precision.WORKING;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/** Derives the constants of the logarithms. */
final class LogGenerator {
    /** Any f64 exponent has 11 bits, which leaves 42 of a double's 53. */
    static final int F64_LEADING_BITS = 42;

    private static final BigDecimal LN2 = log(BigDecimal.TWO);

    private LogGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("LogConstants");
        file.number("LN2", "ln(2).", LN2.doubleValue());
        exact(file);
        fast(file);
        inDouble(file);
        binary(file);
        return file;
    }

    /** For each row of a table, a c so short that r = m * c - 1 is exact in f32, and in f64; and the range of r. */
    @SuppressWarnings("ArrayRecordComponent")
    record Reciprocals(int start, double[] values, double low, double high) {
        static Reciprocals of(int rows) {
            int width = (1 << 23) / rows;
            // 1.0 is in the middle of a row, whose reciprocal is then 1, so that nothing cancels near log(1) = 0.
            int start = Float.floatToRawIntBits(1f) - rows / 2 * width - width / 2;
            var values = new double[rows];
            double low = 0;
            double high = 0;
            for (int row = 0; row < rows; row++) {
                float first = Float.intBitsToFloat(start + row * width);
                float last = Float.intBitsToFloat(start + (row + 1) * width - 1);
                values[row] = first <= 1 && 1 <= last ? 1 : shortReciprocal(first, last);
                low = Math.min(low, first * values[row] - 1);
                high = Math.max(high, last * values[row] - 1);
            }
            return new Reciprocals(start, values, low, high);
        }

        void write(ConstantsFile file, String prefix) {
            file.bits(prefix + "TABLE_START", "The bits of the least mantissa in the table's first row.", start);
            file.numbers(prefix + "RECIPROCALS", "For each row, a c so short that m * c - 1 is exact in f32.", values);
        }
    }

    private static void exact(ConstantsFile file) {
        Reciprocals coarse = Reciprocals.of(8);
        coarse.write(file, "");
        file.numbers(
                "ACCURATE_SERIES",
                "(log(1 + r) - r) / r^2 for every r = m * c - 1.",
                new MinimaxFit(LogGenerator::curvature, _ -> 1, coarse.low, coarse.high).polynomial(10, DOUBLE));
        base(file, "NATURAL", BigDecimal.ONE, coarse, FLOAT::round, 4);
        base(file, "BINARY", LN2, coarse, FLOAT::round, 4);
        base(file, "DECIMAL", log(BigDecimal.TEN), coarse, FLOAT::round, 4);

        Reciprocals fine = Reciprocals.of(32);
        fine.write(file, "FINE_");
        // These leading parts add up exactly in f32, with any exponent.
        base(file, "FINE", BigDecimal.ONE, fine, value -> Precision.toFixedPoint(value, 17), 3);
    }

    /** The constants of the base whose natural logarithm is given. The function rounds a logarithm to its leading part. */
    private static void base(
            ConstantsFile file,
            String name,
            BigDecimal logOfBase,
            Reciprocals reciprocals,
            ToDoubleFunction<BigDecimal> leading,
            int degree) {
        BigDecimal slope = BigDecimal.ONE.divide(logOfBase, WORKING);
        BigDecimal ofTwo = LN2.divide(logOfBase, WORKING);
        file.split(name + "_SLOPE", "The slope at 1", FLOAT::round, slope);
        file.split(name + "_OF_TWO", "The logarithm of 2", leading, ofTwo);
        file.split(
                name + "_ROWS",
                "The logarithm of each 1 / c",
                leading,
                Series.of(
                        reciprocals.values.length,
                        row -> log(new BigDecimal(reciprocals.values[row]))
                                .multiply(slope)
                                .negate()));
        file.numbers(
                name + "_CURVATURE",
                "The slope times ACCURATE_SERIES, in f32.",
                new MinimaxFit(r -> curvature(r).multiply(slope), _ -> 1, reciprocals.low, reciprocals.high)
                        .polynomial(degree, FLOAT));
    }

    /** The c that keeps m * c - 1 smallest over a row, among those for which it always fits in 24 bits. */
    private static double shortReciprocal(float first, float last) {
        double best = Double.NaN;
        double bestReach = Double.POSITIVE_INFINITY;
        for (int numerator = 128; numerator <= 512; numerator++) {
            double c = numerator / 256.0;
            double reach = Math.max(Math.abs(first * c - 1), Math.abs(last * c - 1));
            double lastBit = Math.ulp(first) * (Integer.lowestOneBit(numerator) / 256.0);
            // A double in the row may lie just short of the next float.
            if (Math.max(reach, Math.nextUp(last) * c - 1) <= lastBit * 0x1p24 && reach < bestReach) {
                best = c;
                bestReach = reach;
            }
        }
        return best;
    }

    private static void fast(ConstantsFile file) {
        // The series is multiplied by f^2, and what counts is the error relative to the result.
        var fit = new MinimaxFit(LogGenerator::curvature, f -> f * f / StrictMath.log1p(f), -1.0 / 3, 1.0 / 3);
        file.numbers("FAST_SERIES", "(log(1 + f) - f) / f^2 for |f| up to 1/3.", fit.polynomial(8, FLOAT));
    }

    private static void inDouble(ConstantsFile file) {
        double ln2Leading = Precision.toFixedPoint(LN2, F64_LEADING_BITS);
        file.number("DOUBLE_LN2_LEADING", "ln(2) as a multiple of 2^-42.", ln2Leading);
        file.number("DOUBLE_LN2_TRAILING", "The rest of ln(2).", DOUBLE.remainder(LN2, ln2Leading));
        double largest = (Math.sqrt(2) - 1) / (Math.sqrt(2) + 1);
        var fit = new MinimaxFit(LogGenerator::atanhTail, z -> z, 0, largest * largest);
        file.numbers("DOUBLE_SERIES", "(2 atanh(s) - 2s) / s^3 as a function of s^2.", fit.polynomial(6, DOUBLE));
    }

    private static void binary(ConstantsFile file) {
        file.pairs("LN2_PAIR", "ln(2)", LN2);
        file.pairs("LOG10_2", "log10(2)", LN2.divide(log(BigDecimal.TEN), WORKING));
        BigDecimal[] taylor =
                Series.of(40, n -> BigDecimal.TWO.divide(LN2.multiply(BigDecimal.valueOf(2L * n + 1)), WORKING));
        file.pairs("BINARY_TAYLOR", "The series of 2 atanh(s) / (s ln(2)) in s^2", Arrays.copyOf(taylor, 19));
        file.numbers(
                "BINARY_SERIES",
                "The same function for s^2 up to 0.0295, to 2^-51.",
                new MinimaxFit(z -> Series.value(taylor, z), _ -> 1, 0, 0.0295).inDoubles(6));
        var slope = new BigDecimal(BigDecimal.ONE.divide(LN2, WORKING).floatValue());
        var fit = new MinimaxFit(
                f -> log(BigDecimal.ONE.add(f)).divide(LN2.multiply(f), WORKING).subtract(slope),
                f -> f / StrictMath.log1p(f),
                Math.sqrt(0.5) - 1,
                Math.sqrt(2) - 1);
        file.numbers(
                "FAST_BINARY_SERIES",
                "log2(1 + f) / f less the float nearest 1 / ln(2), for 1 + f within sqrt(2) of 1.",
                fit.polynomial(10, FLOAT));
    }

    private static BigDecimal curvature(BigDecimal r) {
        return log(BigDecimal.ONE.add(r)).subtract(r).divide(r.multiply(r), WORKING);
    }

    private static BigDecimal atanhTail(BigDecimal square) {
        BigDecimal s = square.sqrt(WORKING);
        BigDecimal tail = BigDecimalMath.atanh(s, WORKING).subtract(s);
        return tail.multiply(BigDecimal.TWO).divide(s.multiply(square), WORKING);
    }

    private static BigDecimal log(BigDecimal x) {
        return BigDecimalMath.log(x, WORKING);
    }
}
