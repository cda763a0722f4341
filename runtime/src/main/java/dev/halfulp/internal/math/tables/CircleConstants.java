package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class CircleConstants {
    /** pi / 2, as leading and trailing parts. */
    public static final double[] HALF_PI = {
        0x1.921fb54442d18p0, // 0
        0x1.1a62633145c07p-54, // 1
    };

    /** What those two leave of pi / 2. */
    public static final double HALF_PI_THIRD = -0x1.f1976b7ed8fbcp-110;

    /** 2 / pi in pieces of 48 bits, each scaled to lie below 1. */
    public static final double[] TWO_OVER_PI = {
        0x1.45f306dc9c88p-1, // 0
        0x1.529fc2757d1p-4, // 1
        0x1.ea69bb81b6c4p-1, // 2
        0x1.2b3278872082p-1, // 3
        0x1.fca2c757bd76p-1, // 4
        0x1.8ac36e48dc74p-1, // 5
        0x1.09374b801924p-2, // 6
        0x1.77504e8c90ep-3, // 7
        0x1.fc3bd6396252p-1, // 8
        0x1.4e7dd1046beap-1, // 9
        0x1.75da24274cep-3, // 10
        0x1.c09ad17df904p-2, // 11
        0x1.cc8eb1cc1a98p-3, // 12
        0x1.cfa4e422fc58p-3, // 13
        0x1.7bf250763ffp-1, // 14
        0x1.2fffbc0b301ep-1, // 15
        0x1.de5e2316b414p-1, // 16
        0x1.b47db4d9fb3cp-2, // 17
        0x1.3e584dba7a3p-3, // 18
        0x1.fb34f2ff5168p-3, // 19
        0x1.d49eeb1faf94p-2, // 20
        0x1.e2f67a0e73eep-1, // 21
        0x1.14a525d4d7f6p-1, // 22
        0x1.7ec47e35742p-2, // 23
        0x1.580cc11bf1ecp-2, // 24
        0x1.aeafc33ef08p-2, // 25
    };

    /** The series of sin(r) / r in r^2, as leading and trailing parts. */
    public static final double[] SINE_TAYLOR = {
        0x1.0p0, // 0
        0x0.0p0, // 1
        -0x1.5555555555555p-3, // 2
        -0x1.5555555555555p-57, // 3
        0x1.1111111111111p-7, // 4
        0x1.1111111111111p-63, // 5
        -0x1.a01a01a01a01ap-13, // 6
        -0x1.a01a01a01a01ap-73, // 7
        0x1.71de3a556c734p-19, // 8
        -0x1.c154f8ddc6cp-73, // 9
        -0x1.ae64567f544e4p-26, // 10
        0x1.c062e06d1f209p-80, // 11
        0x1.6124613a86d09p-33, // 12
        0x1.f28e0cc748ebep-87, // 13
        -0x1.ae7f3e733b81fp-41, // 14
        -0x1.1d8656b0ee8cbp-97, // 15
        0x1.952c77030ad4ap-49, // 16
        0x1.ac981465ddc6cp-103, // 17
        -0x1.2f49b46814157p-57, // 18
        -0x1.2650f61dbdcb4p-112, // 19
        0x1.71b8ef6dcf572p-66, // 20
        -0x1.d043ae40c4647p-120, // 21
    };

    /** The series of cos(r) in r^2, as leading and trailing parts. */
    public static final double[] COSINE_TAYLOR = {
        0x1.0p0, // 0
        0x0.0p0, // 1
        -0x1.0p-1, // 2
        0x0.0p0, // 3
        0x1.5555555555555p-5, // 4
        0x1.5555555555555p-59, // 5
        -0x1.6c16c16c16c17p-10, // 6
        0x1.f49f49f49f49fp-65, // 7
        0x1.a01a01a01a01ap-16, // 8
        0x1.a01a01a01a01ap-76, // 9
        -0x1.27e4fb7789f5cp-22, // 10
        -0x1.cbbc05b4fa99ap-76, // 11
        0x1.1eed8eff8d898p-29, // 12
        -0x1.2aec959e14c06p-83, // 13
        -0x1.93974a8c07c9dp-37, // 14
        -0x1.05d6f8a2efd1fp-92, // 15
        0x1.ae7f3e733b81fp-45, // 16
        0x1.1d8656b0ee8cbp-101, // 17
        -0x1.6827863b97d97p-53, // 18
        -0x1.eec01221a8b0bp-107, // 19
        0x1.e542ba4020225p-62, // 20
        0x1.ea72b4afe3c2fp-120, // 21
    };

    /** sin(pi f) / f in f^2, for |f| up to 1/2, to 2^-42. */
    public static final double[] SINE = {
        0x1.921fb54442bb3p1, // 0
        -0x1.4abbce624ac8dp2, // 1
        0x1.466bc66ecc1b4p1, // 2
        -0x1.32d2c9b05485dp-1, // 3
        0x1.50770eb60625dp-4, // 4
        -0x1.e29b54acdaebp-8, // 5
        0x1.d5366a8306b96p-12, // 6
    };

    /** pi / 32, as leading and trailing parts. */
    public static final double[] STEP = {
        0x1.921fb6p-4, // 0
        -0x1.777a5cf72cecep-29, // 1
    };

    /** sin(j pi / 32) for three quarters of a turn, as leading and trailing parts. */
    public static final double[] STEP_SINES = {
        0x0.0p0, // 0
        0x0.0p0, // 1
        0x1.917a6cp-4, // 2
        -0x1.eb25ea0f138c7p-31, // 3
        0x1.8f8b84p-3, // 4
        -0x1.cb2cfaa4da337p-30, // 5
        0x1.294062p-2, // 6
        0x1.dab3e0b516b93p-27, // 7
        0x1.87de2ap-2, // 8
        0x1.abaa58b469891p-28, // 9
        0x1.e2b5d4p-2, // 10
        -0x1.fe4271387c9dcp-28, // 11
        0x1.1c73b4p-1, // 12
        -0x1.9465cde4da22ep-27, // 13
        0x1.44cf32p-1, // 14
        0x1.4247758601da9p-27, // 15
        0x1.6a09e6p-1, // 16
        0x1.9fcef32422cbfp-27, // 17
        0x1.8bc806p-1, // 18
        0x1.62a2e8169d0f7p-26, // 19
        0x1.a9b662p-1, // 20
        0x1.21d4346067d8cp-26, // 21
        0x1.c38b3p-1, // 22
        -0x1.cfe849e5b82c6p-26, // 23
        0x1.d906bcp-1, // 24
        0x1.e651a8c515f98p-26, // 25
        0x1.e9f416p-1, // 26
        -0x1.273a44b44fa71p-26, // 27
        0x1.f6297cp-1, // 28
        0x1.feeb96055885dp-26, // 29
        0x1.fd88dap-1, // 30
        0x1.e89292cf04139p-28, // 31
        0x1.0p0, // 32
        0x0.0p0, // 33
        0x1.fd88dap-1, // 34
        0x1.e89292cf04139p-28, // 35
        0x1.f6297cp-1, // 36
        0x1.feeb96055885dp-26, // 37
        0x1.e9f416p-1, // 38
        -0x1.273a44b44fa71p-26, // 39
        0x1.d906bcp-1, // 40
        0x1.e651a8c515f98p-26, // 41
        0x1.c38b3p-1, // 42
        -0x1.cfe849e5b82c6p-26, // 43
        0x1.a9b662p-1, // 44
        0x1.21d4346067d8cp-26, // 45
        0x1.8bc806p-1, // 46
        0x1.62a2e8169d0f7p-26, // 47
        0x1.6a09e6p-1, // 48
        0x1.9fcef32422cbfp-27, // 49
        0x1.44cf32p-1, // 50
        0x1.4247758601da9p-27, // 51
        0x1.1c73b4p-1, // 52
        -0x1.9465cde4da22ep-27, // 53
        0x1.e2b5d4p-2, // 54
        -0x1.fe4271387c9dcp-28, // 55
        0x1.87de2ap-2, // 56
        0x1.abaa58b469891p-28, // 57
        0x1.294062p-2, // 58
        0x1.dab3e0b516b93p-27, // 59
        0x1.8f8b84p-3, // 60
        -0x1.cb2cfaa4da337p-30, // 61
        0x1.917a6cp-4, // 62
        -0x1.eb25ea0f138c7p-31, // 63
        0x0.0p0, // 64
        0x0.0p0, // 65
        -0x1.917a6cp-4, // 66
        0x1.eb25ea0f138c7p-31, // 67
        -0x1.8f8b84p-3, // 68
        0x1.cb2cfaa4da337p-30, // 69
        -0x1.294062p-2, // 70
        -0x1.dab3e0b516b93p-27, // 71
        -0x1.87de2ap-2, // 72
        -0x1.abaa58b469891p-28, // 73
        -0x1.e2b5d4p-2, // 74
        0x1.fe4271387c9dcp-28, // 75
        -0x1.1c73b4p-1, // 76
        0x1.9465cde4da22ep-27, // 77
        -0x1.44cf32p-1, // 78
        -0x1.4247758601da9p-27, // 79
        -0x1.6a09e6p-1, // 80
        -0x1.9fcef32422cbfp-27, // 81
        -0x1.8bc806p-1, // 82
        -0x1.62a2e8169d0f7p-26, // 83
        -0x1.a9b662p-1, // 84
        -0x1.21d4346067d8cp-26, // 85
        -0x1.c38b3p-1, // 86
        0x1.cfe849e5b82c6p-26, // 87
        -0x1.d906bcp-1, // 88
        -0x1.e651a8c515f98p-26, // 89
        -0x1.e9f416p-1, // 90
        0x1.273a44b44fa71p-26, // 91
        -0x1.f6297cp-1, // 92
        -0x1.feeb96055885dp-26, // 93
        -0x1.fd88dap-1, // 94
        -0x1.e89292cf04139p-28, // 95
    };

    /** (cos(s) - 1) / s^2 in s^2, for |s| up to pi / 64. */
    public static final double[] STEP_COSINE = {
        -0x1.0p-1, // 0
        0x1.554f82p-5, // 1
    };

    /** (sin(s) - s) / s^3 in s^2, likewise. */
    public static final double[] STEP_SINE = {
        -0x1.555556p-3, // 0
        0x1.112d36p-7, // 1
    };

    /** (tan(s) - s) / s^3 in s^2, likewise. */
    public static final double[] STEP_TANGENT = {
        0x1.555556p-2, // 0
        0x1.110156p-3, // 1
        0x1.0f1dbp-4, // 2
    };

    /** Row j has 1 / pi modulo 2^(24 - 16j), in three parts. */
    public static final double[] TURNS = {
        0x1.45f306dc9c883p-2, // row 0
        -0x1.6b01ec5417056p-56,
        -0x1.6447e493ad4cep-110,
        0x1.45f306dc9c883p-2, // row 1
        -0x1.6b01ec5417056p-56,
        -0x1.6447e493ad4cep-110,
        0x1.f306dc9c882a5p-10, // row 2
        0x1.fc2757d1f534ep-65,
        -0x1.1f924eb53361ep-120,
        0x1.6e4e441529fc2p-25, // row 3
        0x1.d5f47d4d37703p-79,
        0x1.b6295993c439p-133,
        0x1.1054a7f09d5f4p-43, // row 4
        0x1.f534ddc0db629p-97,
        0x1.664f10e4107f9p-151,
        0x1.29fc2757d1f53p-57, // row 5
        0x1.377036d8a5665p-111,
        -0x1.de37df00d74e3p-168,
        0x1.3abe8fa9a6eep-76, // row 6
        0x1.b6c52b3278872p-130,
        0x1.07f9458eaf7afp-187,
        0x1.d1f534ddc0db6p-89, // row 7
        0x1.4acc9e21c821p-144,
        -0x1.ae9c5421443aap-201,
    };

    /** The series of atan(t) / t in t^2, as leading and trailing parts. */
    public static final double[] ARCTANGENT_TAYLOR = {
        0x1.0p0, // 0
        0x0.0p0, // 1
        -0x1.5555555555555p-2, // 2
        -0x1.5555555555555p-56, // 3
        0x1.999999999999ap-3, // 4
        -0x1.999999999999ap-57, // 5
        -0x1.2492492492492p-3, // 6
        -0x1.2492492492492p-57, // 7
        0x1.c71c71c71c71cp-4, // 8
        0x1.c71c71c71c71cp-58, // 9
        -0x1.745d1745d1746p-4, // 10
        0x1.745d1745d1746p-59, // 11
        0x1.3b13b13b13b14p-4, // 12
        -0x1.3b13b13b13b14p-58, // 13
        -0x1.1111111111111p-4, // 14
        -0x1.1111111111111p-60, // 15
        0x1.e1e1e1e1e1e1ep-5, // 16
        0x1.e1e1e1e1e1e1ep-61, // 17
        -0x1.af286bca1af28p-5, // 18
        -0x1.af286bca1af28p-59, // 19
        0x1.8618618618618p-5, // 20
        0x1.8618618618618p-59, // 21
        -0x1.642c8590b2164p-5, // 22
        -0x1.642c8590b2164p-60, // 23
        0x1.47ae147ae147bp-5, // 24
        -0x1.eb851eb851eb8p-61, // 25
    };

    /** atan(j / 8), as leading and trailing parts. */
    public static final double[] EIGHTHS = {
        0x0.0p0, // 0
        0x0.0p0, // 1
        0x1.fd5ba9aac2f6ep-4, // 2
        -0x1.cd37686760c17p-59, // 3
        0x1.f5b75f92c80ddp-3, // 4
        0x1.8ab6e3cf7afbdp-57, // 5
        0x1.6f61941e4def1p-2, // 6
        -0x1.c63aae6f6e918p-56, // 7
        0x1.dac670561bb4fp-2, // 8
        0x1.a2b7f222f65e2p-56, // 9
        0x1.1e00babdefeb4p-1, // 10
        -0x1.928df287a668fp-58, // 11
        0x1.4978fa3269ee1p-1, // 12
        0x1.2419a87f2a458p-56, // 13
        0x1.700a7c5784634p-1, // 14
        -0x1.8c34d25aadef6p-56, // 15
    };

    /** atan(t) / t in t^2, for |t| up to tan(pi / 8), to 2^-44. */
    public static final double[] ARCTANGENT = {
        0x1.fffffffffff1fp-1, // 0
        -0x1.55555554ebe28p-2, // 1
        0x1.999999175efd6p-3, // 2
        -0x1.24922a1e24487p-3, // 3
        0x1.c715026af651dp-4, // 4
        -0x1.73dc0c577d4c7p-4, // 5
        0x1.35de5321e303ap-4, // 6
        -0x1.e1a986df80e22p-5, // 7
        0x1.f799c7c201c37p-6, // 8
    };

    private CircleConstants() {}
}
