package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.Precision;

/** The precision of matrix products. */
final class PrecisionOption {
    @Parameter(
            names = "--precision",
            placeholder = "full|fixed16",
            description = "Of matrix products: f32 (the default), or faster blocks of 16-bit integers.")
    Precision value = Precision.FULL;
}
