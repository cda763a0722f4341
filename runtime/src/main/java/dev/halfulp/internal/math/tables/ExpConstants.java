package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class ExpConstants {
    /** 1 / ln(2), as leading and trailing parts. */
    public static final double[] LOG2_E = {
        0x1.71547652b82fep0, // 0
        0x1.777d0ffda0d24p-56, // 1
    };

    /** log2(10), as leading and trailing parts. */
    public static final double[] LOG2_10 = {
        0x1.a934f0979a371p1, // 0
        0x1.7f2495fb7fa6dp-53, // 1
    };

    /** ln(10), as leading and trailing parts. */
    public static final double[] LN10 = {
        0x1.26bb1cp1, // 0
        -0x1.12aaba9f48ad5p-25, // 1
    };

    /** log10(2), as leading and trailing parts. */
    public static final double[] LOG10_2 = {
        0x1.344136p-2, // 0
        -0x1.ec10c0219dc1ep-27, // 1
    };

    /** The series of (2^f - 1) / f, as leading and trailing parts. */
    public static final double[] TAYLOR = {
        0x1.62e42fefa39efp-1, // 0
        0x1.abc9e3b39803fp-56, // 1
        0x1.ebfbdff82c58fp-3, // 2
        -0x1.5e43a53e44da3p-57, // 3
        0x1.c6b08d704a0cp-5, // 4
        -0x1.d331627513351p-59, // 5
        0x1.3b2ab6fba4e77p-7, // 6
        0x1.4e65df05a9f75p-62, // 7
        0x1.5d87fe78a6731p-10, // 8
        0x1.0717f69a514bfp-66, // 9
        0x1.430912f86c787p-13, // 10
        0x1.bd2c2a261ac8dp-67, // 11
        0x1.ffcbfc588b0c7p-17, // 12
        -0x1.e53ab8cde09c6p-71, // 13
        0x1.62c0223a5c824p-20, // 14
        -0x1.3800cfc92c41ep-79, // 15
        0x1.b5253d395e7c4p-24, // 16
        -0x1.2dac78d2d8038p-79, // 17
        0x1.e4cf5158b8ecap-28, // 18
        -0x1.204bc4d5a312dp-85, // 19
        0x1.e8cac7351bb25p-32, // 20
        -0x1.f8543350dc6f6p-87, // 21
        0x1.c3bd650fc2986p-36, // 22
        -0x1.d4a9781e85d12p-92, // 23
        0x1.816193166d0f9p-40, // 24
        0x1.8a06b0c03dc6cp-94, // 25
        0x1.314964d5878a9p-44, // 26
        0x1.cfc50d89572bbp-98, // 27
        0x1.c36e843b04022p-49, // 28
        -0x1.984ea80e5635bp-105, // 29
        0x1.38e89ae79f8b4p-53, // 30
        -0x1.b71c06c4d9c88p-107, // 31
        0x1.98444b41c25a8p-58, // 32
        -0x1.54f13bff8403fp-113, // 33
        0x1.f7176bdb43696p-63, // 34
        -0x1.4668963b45e1bp-118, // 35
        0x1.25a7ecb835c65p-67, // 36
        -0x1.28fd4aa6d42acp-122, // 37
        0x1.45acc4b505136p-72, // 38
        -0x1.ec76c83fea1e3p-126, // 39
        0x1.57fc5783e09c8p-77, // 40
        -0x1.f5520c9220791p-131, // 41
        0x1.5acfad3701dc1p-82, // 42
        -0x1.3837289317d77p-138, // 43
    };

    /** (2^f - 1) / f for |f| up to 1/2, to 2^-43. */
    public static final double[] SLOPE = {
        0x1.62e42fefa39ffp-1, // 0
        0x1.ebfbdff823cafp-3, // 1
        0x1.c6b08d70403a6p-5, // 2
        0x1.3b2ab71824ec2p-7, // 3
        0x1.5d87fe9a2993ep-10, // 4
        0x1.4308ac6f3f907p-13, // 5
        0x1.ffcb57be693bbp-17, // 6
        0x1.63d153d2ae56fp-20, // 7
        0x1.b675d8a95dd24p-24, // 8
    };

    /** ln(2), as leading and trailing parts. */
    public static final double[] LN2 = {
        0x1.62e43p-1, // 0
        -0x1.05c610ca86c39p-29, // 1
    };

    /** The float nearest each 2^(j / 16), and the logarithm of the power over it. */
    public static final double[] POWERS = {
        0x1.0p0, // row 0
        0x0.0p0,
        0x1.0b5586p0, // row 1
        0x1.8d96d308b9cb9p-25,
        0x1.172b84p0, // row 2
        -0x1.9c0c2141fef92p-27,
        0x1.2387a6p0, // row 3
        0x1.964902f947c22p-25,
        0x1.306fep0, // row 4
        0x1.1250015761931p-25,
        0x1.3dea64p0, // row 5
        0x1.370be4186bf5ap-25,
        0x1.4bfdaep0, // row 6
        -0x1.0a355113e553ap-25,
        0x1.5ab07ep0, // row 7
        -0x1.00d8abadaf8d3p-27,
        0x1.6a09e6p0, // row 8
        0x1.26055c546c14p-26,
        0x1.7a1148p0, // row 9
        -0x1.05cb44acca329p-25,
        0x1.8ace54p0, // row 10
        0x1.67a1ca1d9d84ap-28,
        0x1.9c4918p0, // row 11
        0x1.a3b5e344f7bdfp-28,
        0x1.ae89fap0, // row 12
        -0x1.f9c305081c25ep-27,
        0x1.c199bep0, // row 13
        -0x1.6961b3cf799ap-28,
        0x1.d5818ep0, // row 14
        -0x1.a5217cbeba37ep-28,
        0x1.ea4afap0, // row 15
        0x1.61428daeb9d87p-28,
    };

    /** (e^s - 1 - s) / s^2 for |s| up to ln(2) / 32. */
    public static final double[] CURVATURE = {
        0x1.0p-1, // 0
        0x1.5556ep-3, // 1
        0x1.55567ap-5, // 2
    };

    /** The same function, to double precision. */
    public static final double[] ACCURATE_CURVATURE = {
        0x1.0p-1, // 0
        0x1.5555555555556p-3, // 1
        0x1.5555555555557p-5, // 2
        0x1.11111110c64cdp-7, // 3
        0x1.6c16c16ba7b48p-10, // 4
        0x1.a01b38bbe19f8p-13, // 5
        0x1.a01b419452c0bp-16, // 6
    };

    /** The same as POWERS, for each 2^(j / 32). */
    public static final double[] FINE_POWERS = {
        0x1.0p0, // row 0
        0x0.0p0,
        0x1.059b0ep0, // row 1
        -0x1.9474154a321c3p-25,
        0x1.0b5586p0, // row 2
        0x1.8d96d308b9cb9p-25,
        0x1.11301ep0, // row 3
        -0x1.dda2fd7b50d68p-25,
        0x1.172b84p0, // row 4
        -0x1.9c0c2141fef92p-27,
        0x1.1d4874p0, // row 5
        -0x1.a2fbb37707707p-25,
        0x1.2387a6p0, // row 6
        0x1.964902f947c22p-25,
        0x1.29e9ep0, // row 7
        -0x1.2b0dbbf91e1d3p-25,
        0x1.306fep0, // row 8
        0x1.1250015761931p-25,
        0x1.371a74p0, // row 9
        -0x1.cde8ce8402292p-26,
        0x1.3dea64p0, // row 10
        0x1.370be4186bf5ap-25,
        0x1.44e086p0, // row 11
        0x1.336de2bca05ep-30,
        0x1.4bfdaep0, // row 12
        -0x1.0a355113e553ap-25,
        0x1.5342b6p0, // row 13
        -0x1.c541b524d305cp-26,
        0x1.5ab07ep0, // row 14
        -0x1.00d8abadaf8d3p-27,
        0x1.6247ecp0, // row 15
        -0x1.6cb283e7abb97p-25,
        0x1.6a09e6p0, // row 16
        0x1.26055c546c14p-26,
        0x1.71f75ep0, // row 17
        0x1.8b2bb805e2a6p-26,
        0x1.7a1148p0, // row 18
        -0x1.05cb44acca329p-25,
        0x1.82589ap0, // row 19
        -0x1.1c2141d1ad9bp-26,
        0x1.8ace54p0, // row 20
        0x1.67a1ca1d9d84ap-28,
        0x1.93737cp0, // row 21
        -0x1.348e56be9e687p-25,
        0x1.9c4918p0, // row 22
        0x1.a3b5e344f7bdfp-28,
        0x1.a5503cp0, // row 23
        -0x1.0b7ec7cb5dd56p-25,
        0x1.ae89fap0, // row 24
        -0x1.f9c305081c25ep-27,
        0x1.b7f77p0, // row 25
        -0x1.e4c885d12e43cp-26,
        0x1.c199bep0, // row 26
        -0x1.6961b3cf799ap-28,
        0x1.cb720ep0, // row 27
        -0x1.b5151d6f4f7a4p-28,
        0x1.d5818ep0, // row 28
        -0x1.a5217cbeba37ep-28,
        0x1.dfc974p0, // row 29
        -0x1.ab713163d28aap-26,
        0x1.ea4afap0, // row 30
        0x1.61428daeb9d87p-28,
        0x1.f50766p0, // row 31
        -0x1.2ad5f7565af2dp-27,
    };

    /** The same as CURVATURE, for |s| up to ln(2) / 64. */
    public static final double[] FINE_CURVATURE = {
        0x1.0p-1, // 0
        0x1.5555c2p-3, // 1
        0x1.5555a6p-5, // 2
    };

    /** ln(2) as a multiple of 2^-16. */
    public static final double LN2_LEADING = 0x1.62e4p-1;

    /** The rest of ln(2). */
    public static final double LN2_TRAILING = 0x1.7f7d1cf79abcap-20;

    /** (e^r - 1 - r) / r^2 for |r| up to ln(2) / 2. */
    public static final double[] FAST_EXP = {
        0x1.0p-1, // 0
        0x1.55549p-3, // 1
        0x1.5554cap-5, // 2
        0x1.123abcp-7, // 3
        0x1.6d6efcp-10, // 4
    };

    /** (2^f - 1) / f less the float nearest ln(2), for |f| up to 1/2. */
    public static final double[] FAST_EXP2 = {
        0x1.9b41f4p-26, // 0
        0x1.ebfbep-3, // 1
        0x1.c6aed2p-5, // 2
        0x1.3b2a22p-7, // 3
        0x1.5f461ep-10, // 4
        0x1.444dccp-13, // 5
    };

    private ExpConstants() {}
}
