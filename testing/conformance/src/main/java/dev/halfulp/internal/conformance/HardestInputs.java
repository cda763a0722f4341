package dev.halfulp.internal.conformance;

import dev.halfulp.internal.math.MathFunction;

/** Inputs whose f32 results lie nearest a midpoint, as the sweep of all inputs has found them, some that lie on one, and some where a range ends. */
public final class HardestInputs {
    private HardestInputs() {}

    /** The arguments of one call after another. */
    public static double[] of(MathFunction function) {
        return switch (function) {
            case POW -> new double[] {4097, 2, -259, 3, 66_049, 1.5, 0x3p-75, 2, 0.5, 150, 0x1.000002p0, 0.5};
            case ATAN2 -> new double[] {0x3p-149, 2, 0x1p-149, 2, -0x5p-100, 0x1p50};
            case LOG ->
                new double[] {0x1.22d57p-65, 0x1.827a74p-7, 0x1.2f1fd6p3, 0x1.bacb4ap25, 0x1.c09d7cp27, 0x1.b121a6p76};
            case LOG2 ->
                new double[] {
                    0x1.40f572p-2, 0x1.40f572p1, 0x1.22952p-122, 0x1.22952p-115, 0x1.22952p-107, 0x1.22952p-100
                };
            case LOG10 ->
                new double[] {0x1.fddcf4p-98, 0x1.7bdb9p12, 0x1.0acfc8p67, 0x1.4d83bap70, 0x1.9a99dp-107, 0x1.218c0ep-99
                };
            case LOG1P ->
                new double[] {
                    0x1.800006p-21, -0x1.7ffffap-21, 0x1.200036p-17, -0x1.1fffcap-17, -0x1.1d9188p-9, 0x1.fb035ap-2
                };
            case EXP ->
                new double[] {
                    -0x1.5d58ap6,
                    -0x1.5d589ep6,
                    -0x1.9fe368p6,
                    0x1.62e42ep6,
                    0x1.62e43p6,
                    -0x1.ffd02ap3,
                    -0x1.d2259ap3,
                    -0x1.e1dbe2p-8,
                    0x1.fdff02p-17
                };
            case EXP2 ->
                new double[] {
                    -150,
                    -0x1.2bfffep7,
                    -0x1.f80002p6,
                    0x1.730738p1,
                    -0x1.5a3f34p-21,
                    0x1.853a6ep-9,
                    -0x1.e7526ep-6,
                    -0x1.a7a04cp-14,
                    0x1.0f0af8p-11,
                    -0x1.d8568p-10
                };
            case EXPM1 ->
                new double[] {
                    0x1.94c582p-22, 0x1.4a9cf4p-11, 0x1.84a5bap-4, 0x1.6a09e6p-24, -0x1.eb97f8p-19, 0x1.645636p-19
                };
            case SIN ->
                new double[] {0x1.33333p13, 0x1.487e0cp103, 0x1.e35bc6p7, 0x1.95f654p44, 0x1.411b04p63, 0x1.524856p80};
            case COS ->
                new double[] {0x1.887814p51, 0x1.3170fp63, 0x1.2b9622p67, 0x1.96344ep117, 0x1.0p-12, 0x1.20ffccp-7};
            case TANH ->
                new double[] {0x1.86fbc4p-10, 0x1.dc0accp-2, 0x1.a83722p-6, 0x1.5969ap2, 0x1.f860aap-5, 0x1.8bd194p2};
            case ERF -> new double[] {0x1.81d5acp-13, 0x1.800afap-12};
            case SIGMOID -> new double[] {-0x1.0p-24, 0x1.0p-23, -0x1.8p-23, 0x1.8p-22, -0x1.4p-22, 0x1.4p-21};
        };
    }
}
