package dev.halfulp.internal.math;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
final class CircleConstants {
    /** pi / 2, as leading and trailing parts. */
    static final double[] HALF_PI = {
        0x1.921fb54442d18p0, // 0
        0x1.1a62633145c07p-54, // 1
    };

    /** What those two leave of pi / 2. */
    static final double HALF_PI_THIRD = -0x1.f1976b7ed8fbcp-110;

    /** 2 / pi in pieces of 48 bits, each scaled to lie below 1. */
    static final double[] TWO_OVER_PI = {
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
    static final double[] SINE_TAYLOR = {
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
    static final double[] COSINE_TAYLOR = {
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

    /** sin(r) / r in r^2, for |r| up to pi / 2, to 2^-42. */
    static final double[] SINE = {
        0x1.ffffffffffe39p-1, // 0
        -0x1.5555555543ab2p-3, // 1
        0x1.11111109e80a1p-7, // 2
        -0x1.a019fd454e831p-13, // 3
        0x1.71dcf74b8a38fp-19, // 4
        -0x1.ae041cec4697ep-26, // 5
        0x1.52e22152b4642p-33, // 6
    };

    /** The series of atan(t) / t in t^2, as leading and trailing parts. */
    static final double[] ARCTANGENT_TAYLOR = {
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
    static final double[] EIGHTHS = {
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
    static final double[] ARCTANGENT = {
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
