package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class LogConstants {
    /** ln(2). */
    public static final double LN2 = 0x1.62e42fefa39efp-1;

    /** The bits of the least mantissa in the table's first row. */
    public static final int TABLE_START = 0x3f380000;

    /** For each row, a c so short that m * c - 1 is exact in f32. */
    public static final double[] RECIPROCALS = {
        0x1.5p0, // 0
        0x1.4p0, // 1
        0x1.2p0, // 2
        0x1.1p0, // 3
        0x1.0p0, // 4
        0x1.cp-1, // 5
        0x1.ap-1, // 6
        0x1.7p-1, // 7
    };

    /** (log(1 + r) - r) / r^2 for every r = m * c - 1. */
    public static final double[] ACCURATE_SERIES = {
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

    /** The slope at 1, as leading and trailing parts. */
    public static final double[] NATURAL_SLOPE = {
        0x1.0p0, // 0
        0x0.0p0, // 1
    };

    /** The logarithm of 2, as leading and trailing parts. */
    public static final double[] NATURAL_OF_TWO = {
        0x1.62e43p-1, // 0
        -0x1.05c610ca86c39p-29, // 1
    };

    /** The logarithm of each 1 / c, as leading and trailing parts. */
    public static final double[] NATURAL_ROWS = {
        -0x1.1675cap-2, // 0
        -0x1.7574c1c07399p-27, // 1
        -0x1.c8ff7cp-3, // 2
        -0x1.e6a6886b0976p-29, // 3
        -0x1.e27076p-4, // 4
        -0x1.c55e5cbd3d51p-29, // 5
        -0x1.f0a30cp-5, // 6
        -0x1.162a6617cc971p-37, // 7
        0x0.0p0, // 8
        0x0.0p0, // 9
        0x1.1178e8p-3, // 10
        0x1.13f23def19c5ap-30, // 11
        0x1.a93ed4p-3, // 12
        -0x1.ba930e486a0acp-30, // 13
        0x1.522aep-2, // 14
        0x1.ce28f5f3840b2p-28, // 15
    };

    /** The slope times ACCURATE_SERIES, in f32. */
    public static final double[] NATURAL_CURVATURE = {
        -0x1.0p-1, // 0
        0x1.555518p-2, // 1
        -0x1.fffd0ap-3, // 2
        0x1.9b4682p-3, // 3
        -0x1.59f234p-3, // 4
    };

    /** The slope at 1, as leading and trailing parts. */
    public static final double[] BINARY_SLOPE = {
        0x1.715476p0, // 0
        0x1.4ae0bf85ddf44p-26, // 1
    };

    /** The logarithm of 2, as leading and trailing parts. */
    public static final double[] BINARY_OF_TWO = {
        0x1.0p0, // 0
        0x0.0p0, // 1
    };

    /** The logarithm of each 1 / c, as leading and trailing parts. */
    public static final double[] BINARY_ROWS = {
        -0x1.91bba8p-2, // 0
        -0x1.23e2e1169656ap-27, // 1
        -0x1.49a784p-2, // 2
        -0x1.79a3715fc9258p-27, // 3
        -0x1.5c01a4p-3, // 4
        0x1.810a5e1817fd4p-29, // 5
        -0x1.663f7p-4, // 6
        0x1.4dbb3a60cceb2p-30, // 7
        0x0.0p0, // 8
        0x0.0p0, // 9
        0x1.8a898p-3, // 10
        0x1.57f7a64ccd537p-28, // 11
        0x1.32bfeep-2, // 12
        0x1.b8773432d124cp-29, // 13
        0x1.e7df6p-2, // 14
        -0x1.ac754cb104aeap-30, // 15
    };

    /** The slope times ACCURATE_SERIES, in f32. */
    public static final double[] BINARY_CURVATURE = {
        -0x1.715476p-1, // 0
        0x1.ec7054p-2, // 1
        -0x1.7153ccp-2, // 2
        0x1.289d7p-2, // 3
        -0x1.f1a62p-3, // 4
    };

    /** The slope at 1, as leading and trailing parts. */
    public static final double[] DECIMAL_SLOPE = {
        0x1.bcb7b2p-2, // 0
        -0x1.5b235e39ab2a9p-27, // 1
    };

    /** The logarithm of 2, as leading and trailing parts. */
    public static final double[] DECIMAL_OF_TWO = {
        0x1.344136p-2, // 0
        -0x1.ec10c0219dc1ep-27, // 1
    };

    /** The logarithm of each 1 / c, as leading and trailing parts. */
    public static final double[] DECIMAL_ROWS = {
        -0x1.e3bc1ap-4, // 0
        -0x1.61c33fc7aac55p-29, // 1
        -0x1.8cf184p-4, // 2
        0x1.de6dfcd935d38p-30, // 3
        -0x1.a30a9ep-5, // 4
        0x1.3ec202c7afcdp-30, // 5
        -0x1.af5f92p-6, // 6
        -0x1.601cc1f4dbc15p-31, // 7
        0x0.0p0, // 8
        0x0.0p0, // 9
        0x1.db11eep-5, // 10
        -0x1.132a8179a4788p-30, // 11
        0x1.715d0cp-4, // 12
        0x1.c6cf5f75b3df9p-29, // 13
        0x1.25ba82p-3, // 14
        0x1.5af7fc20693ap-31, // 15
    };

    /** The slope times ACCURATE_SERIES, in f32. */
    public static final double[] DECIMAL_CURVATURE = {
        -0x1.bcb7b2p-3, // 0
        0x1.287a4ep-3, // 1
        -0x1.bcb23cp-4, // 2
        0x1.652076p-4, // 3
        -0x1.2e09aep-4, // 4
    };

    /** The bits of the least mantissa in the table's first row. */
    public static final int FINE_TABLE_START = 0x3f3e0000;

    /** For each row, a c so short that m * c - 1 is exact in f32. */
    public static final double[] FINE_RECIPROCALS = {
        0x1.54p0, // 0
        0x1.5p0, // 1
        0x1.48p0, // 2
        0x1.4p0, // 3
        0x1.3cp0, // 4
        0x1.34p0, // 5
        0x1.3p0, // 6
        0x1.28p0, // 7
        0x1.24p0, // 8
        0x1.2p0, // 9
        0x1.1cp0, // 10
        0x1.14p0, // 11
        0x1.1p0, // 12
        0x1.0cp0, // 13
        0x1.08p0, // 14
        0x1.04p0, // 15
        0x1.0p0, // 16
        0x1.fp-1, // 17
        0x1.ep-1, // 18
        0x1.d4p-1, // 19
        0x1.c8p-1, // 20
        0x1.b8p-1, // 21
        0x1.bp-1, // 22
        0x1.a4p-1, // 23
        0x1.98p-1, // 24
        0x1.9p-1, // 25
        0x1.88p-1, // 26
        0x1.7cp-1, // 27
        0x1.74p-1, // 28
        0x1.6cp-1, // 29
        0x1.64p-1, // 30
        0x1.5cp-1, // 31
    };

    /** The slope at 1, as leading and trailing parts. */
    public static final double[] FINE_SLOPE = {
        0x1.0p0, // 0
        0x0.0p0, // 1
    };

    /** The logarithm of 2, as leading and trailing parts. */
    public static final double[] FINE_OF_TWO = {
        0x1.62e4p-1, // 0
        0x1.7f7d1cf79abcap-20, // 1
    };

    /** The logarithm of each 1 / c, as leading and trailing parts. */
    public static final double[] FINE_ROWS = {
        -0x1.2294p-2, // 0
        -0x1.fbcf7965a2428p-22, // 1
        -0x1.1676p-2, // 2
        0x1.aa2a2cf8fe31ap-21, // 3
        -0x1.fb9p-3, // 4
        -0x1.86d5e3e2a8d55p-19, // 5
        -0x1.c9p-3, // 6
        0x1.070cacbbca7b4p-20, // 7
        -0x1.af3cp-3, // 8
        -0x1.29d017fe5b19dp-20, // 9
        -0x1.7ab8p-3, // 10
        -0x1.20421b21237c7p-20, // 11
        -0x1.5ff4p-3, // 12
        0x1.f1eb0d8586f18p-20, // 13
        -0x1.2954p-3, // 14
        -0x1.2f81ff5234c06p-19, // 15
        -0x1.0d78p-3, // 16
        0x1.832f71a699689p-23, // 17
        -0x1.e27p-4, // 18
        -0x1.db8abcb97a7aap-22, // 19
        -0x1.a928p-4, // 20
        0x1.2c5b52a9c9af4p-20, // 21
        -0x1.342p-4, // 22
        0x1.434f21717b6b3p-19, // 23
        -0x1.f0ap-5, // 24
        -0x1.86008b15330bep-20, // 25
        -0x1.774p-5, // 26
        -0x1.63d8cb73f118dp-19, // 27
        -0x1.f82p-6, // 28
        -0x1.361cf0660099fp-19, // 29
        -0x1.fcp-7, // 30
        -0x1.5161f807c79f4p-20, // 31
        0x0.0p0, // 32
        0x0.0p0, // 33
        0x1.041p-5, // 34
        0x1.76279d1111c06p-19, // 35
        0x1.0858p-4, // 36
        0x1.8b59e3a0688a4p-20, // 37
        0x1.701p-4, // 38
        -0x1.67a8a9f8f85c9p-19, // 39
        0x1.da7p-4, // 40
        0x1.3b1c223512804p-19, // 41
        0x1.366p-3, // 42
        -0x1.a7f537f4e82bfp-22, // 43
        0x1.5bf4p-3, // 44
        0x1.ad50f6c7ee0a5p-25, // 45
        0x1.95a4p-3, // 46
        0x1.adcf7017f2286p-19, // 47
        0x1.d104p-3, // 48
        -0x1.01b3543094fcfp-20, // 49
        0x1.f99p-3, // 50
        0x1.c6cb3b3797d99p-19, // 51
        0x1.1178p-2, // 52
        0x1.d044fc8f7bc67p-19, // 53
        0x1.315p-2, // 54
        -0x1.c3c5946389eb5p-19, // 55
        0x1.4718p-2, // 56
        0x1.b84e388360c7ep-19, // 57
        0x1.5d5cp-2, // 58
        -0x1.105350682ca82p-21, // 59
        0x1.741ep-2, // 60
        -0x1.e24e6113a7b5bp-20, // 61
        0x1.8b64p-2, // 62
        -0x1.95dd3482d70f3p-20, // 63
    };

    /** The slope times ACCURATE_SERIES, in f32. */
    public static final double[] FINE_CURVATURE = {
        -0x1.0p-1, // 0
        0x1.55554cp-2, // 1
        -0x1.000bb2p-2, // 2
        0x1.9bb9b6p-3, // 3
    };

    /** (log(1 + f) - f) / f^2 for |f| up to 1/3. */
    public static final double[] FAST_SERIES = {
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
    public static final double DOUBLE_LN2_LEADING = 0x1.62e42fefa38p-1;

    /** The rest of ln(2). */
    public static final double DOUBLE_LN2_TRAILING = 0x1.ef35793c7673p-45;

    /** (2 atanh(s) - 2s) / s^3 as a function of s^2. */
    public static final double[] DOUBLE_SERIES = {
        0x1.5555555555592p-1, // 0
        0x1.999999997ff25p-2, // 1
        0x1.24924941e06f1p-2, // 2
        0x1.c71c52151fe24p-3, // 3
        0x1.74663cc180f3dp-3, // 4
        0x1.39a1ed3e672c4p-3, // 5
        0x1.2f038d83e37aep-3, // 6
    };

    /** ln(2), as leading and trailing parts. */
    public static final double[] LN2_PAIR = {
        0x1.62e42fefa39efp-1, // 0
        0x1.abc9e3b39803fp-56, // 1
    };

    /** log10(2), as leading and trailing parts. */
    public static final double[] LOG10_2 = {
        0x1.34413509f79ffp-2, // 0
        -0x1.9dc1da994fd21p-59, // 1
    };

    /** The series of 2 atanh(s) / (s ln(2)) in s^2, as leading and trailing parts. */
    public static final double[] BINARY_TAYLOR = {
        0x1.71547652b82fep1, // 0
        0x1.777d0ffda0d24p-55, // 1
        0x1.ec709dc3a03fdp-1, // 2
        0x1.d27f05548af0cp-55, // 3
        0x1.2776c50ef9bfep-1, // 4
        0x1.e4b29ccc535d4p-55, // 5
        0x1.a61762a7aded9p-2, // 6
        0x1.fb22e490ee2fp-57, // 7
        0x1.484b13d7c02a9p-2, // 8
        -0x1.e55fc724e0a2cp-60, // 9
        0x1.0c9a84994022dp-2, // 10
        0x1.42b91d166906ap-57, // 11
        0x1.c68f568d3176p-3, // 12
        0x1.ce23c4e96378ep-59, // 13
        0x1.89f3b1694cffep-3, // 14
        -0x1.2339777c86c81p-60, // 15
        0x1.5b9ac9b743f0dp-3, // 16
        0x1.0d0e5e1d8f408p-57, // 17
        0x1.3703c1f4d0ffep-3, // 18
        0x1.926b2bc99b1edp-57, // 19
        0x1.1964ec6fc9491p-3, // 20
        -0x1.5893679f6136p-58, // 21
        0x1.00ecd7e080215p-3, // 22
        -0x1.110d2c873714bp-59, // 23
        0x1.d8be0817f5ffep-4, // 24
        -0x1.c5489eb91437ap-58, // 25
        0x1.b5b96fca558e1p-4, // 26
        0x1.2ce2af6797f27p-58, // 27
        0x1.9789566cee8d2p-4, // 28
        -0x1.f30a72c383f5fp-59, // 29
        0x1.7d3e699fb5deep-4, // 30
        -0x1.f1ae2d6bf787bp-58, // 31
        0x1.66235b77002e7p-4, // 32
        -0x1.f8bd07c43d43bp-60, // 33
        0x1.51ac4eec8b247p-4, // 34
        0x1.97a78ea05f46p-58, // 35
        0x1.3f6ba49a91758p-4, // 36
        0x1.2e9794c137876p-58, // 37
    };

    /** The same function for s^2 up to 0.0295, to 2^-51. */
    public static final double[] BINARY_SERIES = {
        0x1.71547652b82ffp1, // 0
        0x1.ec709dc39c8ecp-1, // 1
        0x1.2776c516c40e3p-1, // 2
        0x1.a6175655cd062p-2, // 3
        0x1.484fb56b3537dp-2, // 4
        0x1.0bb68e4518563p-2, // 5
        0x1.f1a1aa56cc942p-3, // 6
    };

    /** log2(1 + f) / f less the float nearest 1 / ln(2), for 1 + f within sqrt(2) of 1. */
    public static final double[] FAST_BINARY_SERIES = {
        0x1.5a8502p-26, // 0
        -0x1.715476p-1, // 1
        0x1.ec7082p-2, // 2
        -0x1.7154a6p-2, // 3
        0x1.277ff6p-2, // 4
        -0x1.ec7562p-3, // 5
        0x1.a3fd6cp-3, // 6
        -0x1.6ea52cp-3, // 7
        0x1.602cb2p-3, // 8
        -0x1.5911dep-3, // 9
        0x1.8bca68p-4, // 10
    };

    private LogConstants() {}
}
