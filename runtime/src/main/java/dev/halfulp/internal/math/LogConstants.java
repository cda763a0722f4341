package dev.halfulp.internal.math;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
final class LogConstants {
    /** ln(2). */
    static final double LN2 = 0x1.62e42fefa39efp-1;

    /** ln(2) as a multiple of 2^-17. */
    static final double LN2_LEADING = 0x1.62e4p-1;

    /** The rest of ln(2). */
    static final double LN2_TRAILING = 0x1.7f7d1cf79abcap-20;

    /** The bits of the least mantissa in the table's first row. */
    static final int TABLE_START = 0x3f380000;

    /** For each row, a c so short that m * c - 1 is exact in f32. */
    static final double[] RECIPROCALS = {
        0x1.5p0, // 0
        0x1.4p0, // 1
        0x1.2p0, // 2
        0x1.1p0, // 3
        0x1.0p0, // 4
        0x1.cp-1, // 5
        0x1.ap-1, // 6
        0x1.7p-1, // 7
    };

    /** -log(c) as a multiple of 2^-17. */
    static final double[] LOGS_LEADING = {
        -0x1.1676p-2, // 0
        -0x1.c9p-3, // 1
        -0x1.e27p-4, // 2
        -0x1.f0ap-5, // 3
        0x0.0p0, // 4
        0x1.1178p-3, // 5
        0x1.a94p-3, // 6
        0x1.522ap-2, // 7
    };

    /** The rest of -log(c). */
    static final double[] LOGS_TRAILING = {
        0x1.aa2a2cf8fe31ap-21, // 0
        0x1.070cacbbca7b4p-20, // 1
        -0x1.db8abcb97a7aap-22, // 2
        -0x1.86008b15330bep-20, // 3
        0x0.0p0, // 4
        0x1.d044fc8f7bc67p-20, // 5
        -0x1.2c375261c90d4p-19, // 6
        0x1.c0e7147af9c2p-19, // 7
    };

    /** (log(1 + r) - r) / r^2 for every r = m * c - 1. */
    static final double[] EXACT_SERIES = {
        -0x1.0p-1, // 0
        0x1.555518p-2, // 1
        -0x1.fffd0ap-3, // 2
        0x1.9b4682p-3, // 3
        -0x1.59f234p-3, // 4
    };

    /** The same function, to double precision. */
    static final double[] ACCURATE_SERIES = {
        -0x1.0p-1, // 0
        0x1.5555555555571p-2, // 1
        -0x1.00000000002ffp-2, // 2
        0x1.999999995ae41p-3, // 3
        -0x1.55555551d9a6fp-3, // 4
        0x1.24924a55391cep-3, // 5
        -0x1.00000a3632353p-3, // 6
        0x1.c717c79879d5ap-4, // 7
        -0x1.9981470052d0cp-4, // 8
        0x1.7858bddccc079p-4, // 9
        -0x1.608e9236cf58bp-4, // 10
    };

    /** (log(1 + f) - f) / f^2 for |f| up to 1/3. */
    static final double[] FAST_SERIES = {
        -0x1.0p-1, // 0
        0x1.555506p-2, // 1
        -0x1.fffef2p-3, // 2
        0x1.99d05ep-3, // 3
        -0x1.559d8ap-3, // 4
        0x1.1ed426p-3, // 5
        -0x1.f317ep-4, // 6
        0x1.1e738ep-3, // 7
        -0x1.07f7cep-3, // 8
    };

    /** ln(2) as a multiple of 2^-42. */
    static final double WIDE_LN2_LEADING = 0x1.62e42fefa38p-1;

    /** The rest of ln(2). */
    static final double WIDE_LN2_TRAILING = 0x1.ef35793c7673p-45;

    /** (2 atanh(s) - 2s) / s^3 as a function of s^2. */
    static final double[] WIDE_SERIES = {
        0x1.5555555555592p-1, // 0
        0x1.999999997ff25p-2, // 1
        0x1.24924941e06f1p-2, // 2
        0x1.c71c52151fe24p-3, // 3
        0x1.74663cc180f3dp-3, // 4
        0x1.39a1ed3e672c4p-3, // 5
        0x1.2f038d83e37aep-3, // 6
    };

    private LogConstants() {}
}
