package dev.halfulp.internal.cli;

import dev.halfulp.Precision;
import picocli.CommandLine.Option;

/** The precision of matrix products. */
final class PrecisionOption {
    @Option(
            names = "--precision",
            paramLabel = "full|fixed16",
            description = "Of matrix products: f32 (the default), or faster blocks of 16-bit integers.")
    Precision value = Precision.FULL;
}
