package dev.halfulp.coefficients;

/** Derives the table of the hyperbolic tangent. */
final class TanhGenerator {
    private static final double SATURATION = 9.0625;

    private TanhGenerator() {}

    static ConstantsFile generate() {
        var file = new ConstantsFile("TanhConstants");
        file.number("SATURATION", "Past this the f32 result is 1.", SATURATION);
        PiecewiseGenerator.generate(file, TanhGenerator::taylor, 0.625f, 8, 32, SATURATION);
        return file;
    }

    /** The terms follow from the derivative, 1 - tanh^2. */
    private static double[] taylor(double x) {
        var series = new double[PiecewiseGenerator.TERMS];
        series[0] = StrictMath.tanh(x);
        series[1] = 1 / (StrictMath.cosh(x) * StrictMath.cosh(x));
        for (int n = 1; n + 1 < series.length; n++) {
            for (int k = 0; k <= n; k++) {
                series[n + 1] -= series[k] * series[n - k] / (n + 1);
            }
        }
        return series;
    }
}
