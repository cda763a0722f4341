package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;

/** The scores that the user already has. */
final class ExpectOptions {
    private static final double DEFAULT_TOLERANCE = 2e-5;

    @Parameter(
            names = "--expect",
            placeholder = "C",
            description =
                    "One or several columns of the data to compare the results with. Exits with 1 if a row differs.")
    String columns;

    @Parameter(
            names = "--tolerance",
            placeholder = "T",
            description = "For --expect: the largest difference that passes, relative above 1. Default: 2e-5.")
    Double given;

    /** It refuses a bad one, and so comes before any work. */
    double tolerance() {
        if (given != null && (columns == null || !(given >= 0 && given < Double.POSITIVE_INFINITY))) {
            throw new IllegalArgumentException(
                    "--tolerance takes a number that is not negative, and goes with --expect");
        }
        return given == null ? DEFAULT_TOLERANCE : given;
    }
}
