package dev.halfulp.internal.conformance;

import dev.halfulp.internal.math.MathFunction;

/** Inputs whose f32 results lie nearest a midpoint, as the sweep of all inputs has found them, and some that lie on one. */
public final class HardestInputs {
    private HardestInputs() {}

    /** The arguments of one call after another. */
    public static double[] of(MathFunction function) {
        return switch (function) {
            case POW -> new double[] {4097, 2, -259, 3, 66_049, 1.5, 0x3p-75, 2, 0.5, 150, 0x1.000002p0, 0.5};
            case ATAN2 -> new double[] {0x3p-149, 2, 0x1p-149, 2, -0x5p-100, 0x1p50};
            default -> new double[] {1};
        };
    }
}
