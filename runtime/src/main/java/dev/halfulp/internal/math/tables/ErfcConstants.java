package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class ErfcConstants {
    /** Past this the f32 result is 0. */
    public static final double UNDERFLOW = 0x1.44p3;

    /** Past this the f64 result is 0. */
    public static final double F64_UNDERFLOW = 0x1.b8p4;

    /** The p of u = (x - p) / (x + p). */
    public static final double POLE = 0x1.cp1;

    /** (x + p) erfcx(x) in u, up to UNDERFLOW, to 2^-42. */
    public static final double[] SHORT = {
        0x1.1649466cd0c9p0, // 0
        -0x1.e02749166c026p-1, // 1
        0x1.6362dd27ec2c5p-1, // 2
        -0x1.bdb3c18175149p-2, // 3
        0x1.ce500cf987085p-3, // 4
        -0x1.7a232db43850dp-4, // 5
        0x1.b27b20ba7dfdfp-6, // 6
        -0x1.a06cd21cb043ap-9, // 7
        -0x1.562e617d8ce31p-10, // 8
        0x1.76b2d18d9d448p-11, // 9
        -0x1.6163f70b74c0bp-15, // 10
        -0x1.3be64f900afafp-14, // 11
        0x1.3557d727b6994p-16, // 12
        0x1.0f1ffbc744418p-17, // 13
        -0x1.593154559f945p-19, // 14
        -0x1.12ccb6f9080dp-20, // 15
    };

    /** The same up to F64_UNDERFLOW, to 2^-62, as leading and trailing parts. */
    public static final double[] LONG = {
        0x1.1649466cd0bf1p0, // 0
        0x1.d4123c8a75171p-54, // 1
        -0x1.e02749166d56fp-1, // 2
        -0x1.70f61eb0cd521p-58, // 3
        0x1.6362dd2801956p-1, // 4
        -0x1.a5b62ea756eeep-65, // 5
        -0x1.bdb3c1808b2f1p-2, // 6
        -0x1.24c1a568c3f67p-56, // 7
        0x1.ce500ceb5c4dap-3, // 8
        0x1.ee2a25ba2b27ep-58, // 9
        -0x1.7a232e1d27d8bp-4, // 10
        -0x1.bf95818b12dd9p-58, // 11
        0x1.b27b2747a13bdp-6, // 12
        -0x1.8f73f6b907364p-64, // 13
        -0x1.a06c1e9a8b1eap-9, // 14
        -0x1.ebebfd8051e14p-63, // 15
        -0x1.5630de77bfbefp-10, // 16
        -0x1.9b152f0421a6bp-64, // 17
        0x1.769ed06b83b1ap-11, // 18
        -0x1.731753084e6c4p-67, // 19
        -0x1.60d8293b8b4b1p-15, // 20
        0x1.32d5c72243778p-70, // 21
        -0x1.39a30f13319afp-14, // 22
        0x1.c4306bf6a22f5p-68, // 23
        0x1.38dc6941d1bcp-16, // 24
        -0x1.990f08fa7c5cfp-74, // 25
        0x1.e619f508b9d9ep-18, // 26
        -0x1.2709656f1380ep-74, // 27
        -0x1.c7990aa7621cep-19, // 28
        -0x1.c84ab1b884539p-73, // 29
        -0x1.aae0d730e80bcp-21, // 30
        0x1.e66336eff6d1ep-75, // 31
        0x1.2a452bfef1b41p-21, // 32
        -0x1.5bf89ea1f1a06p-76, // 33
        0x1.ee8a7270bf88p-24, // 34
        0x1.08230eb69b713p-78, // 35
        -0x1.831c5c4f6a8bdp-24, // 36
        0x1.d77a8ae14f8c1p-81, // 37
        -0x1.7dcbf44bb9149p-26, // 38
        0x1.d15e2fcf32921p-80, // 39
        0x1.e522cac906717p-27, // 40
        -0x1.c5f5c666f1bep-82, // 41
        0x1.476c6e8aade7ep-28, // 42
        -0x1.592045d62167p-84, // 43
        -0x1.fbce3aa460973p-30, // 44
        0x1.6ba34f9cdb658p-85, // 45
        -0x1.d60105a1f54d1p-31, // 46
        0x1.fb80fb8773d6fp-85, // 47
        0x1.29c962efc82e6p-33, // 48
        -0x1.536fbad7e67b2p-91, // 49
        0x1.65eb619f98cb4p-34, // 50
        -0x1.4de5a23b66595p-88, // 51
    };

    /** What is added to x before its row is read from the bits. */
    public static final double ROW_OFFSET = 0x1.6p-1;

    /** The lowest of those bits. */
    public static final int ROW_SHIFT = 0x14;

    /** What is to be added to the slope of every row. */
    public static final double SLOPE_EXCESS = 0x1.f7ac926p-25;

    /** For each row, a centre c and a polynomial of degree 6 in x - c. */
    public static final double[] PIECES = {
        0x1.732b28p0, // row 0
        0x1.51e6dap-2,
        -0x1.5f419ep-3,
        0x1.4d0ce2p-4,
        -0x1.24d6fcp-5,
        0x1.e30006p-7,
        -0x1.79d934p-8,
        0x1.213c38p-9,
        0x1.ad0d22p0, // row 1
        0x1.2e0faep-2,
        -0x1.1dec9ap-3,
        0x1.f3adp-5,
        -0x1.9854dp-6,
        0x1.3b020ep-7,
        -0x1.cf1682p-9,
        0x1.3ccbccp-10,
        0x1.ec2362p0, // row 2
        0x1.0e466ep-2,
        -0x1.d131acp-4,
        0x1.759c26p-5,
        -0x1.1adf42p-6,
        0x1.96e41p-8,
        -0x1.17ebdap-9,
        0x1.5cbba8p-11,
        0x1.15795p1, // row 3
        0x1.e8a01ap-3,
        -0x1.80f11cp-4,
        0x1.1d9376p-5,
        -0x1.9230cep-7,
        0x1.0e7566p-8,
        -0x1.5d7c62p-10,
        0x1.a417fap-12,
        0x1.3393fcp1, // row 4
        0x1.bf0126p-3,
        -0x1.45512ep-4,
        0x1.c12686p-6,
        -0x1.27f908p-7,
        0x1.763806p-9,
        -0x1.c81f9cp-11,
        0x1.fa190cp-13,
        0x1.5a5e9p1, // row 5
        0x1.92657ap-3,
        -0x1.0a490cp-4,
        0x1.50e3c4p-6,
        -0x1.995e4ep-8,
        0x1.df957ep-10,
        -0x1.1011bcp-11,
        0x1.35ec9cp-13,
        0x1.74efacp1, // row 6
        0x1.7877eep-3,
        -0x1.d4c314p-5,
        0x1.1836cep-6,
        -0x1.42efd2p-8,
        0x1.67f512p-10,
        -0x1.856bcp-12,
        0x1.7de32cp-14,
        0x1.978284p1, // row 7
        0x1.5b2f66p-3,
        -0x1.9118fcp-5,
        0x1.bf1e4p-7,
        -0x1.e26e3ap-9,
        0x1.f9247ep-11,
        -0x1.018cb2p-12,
        0x1.fe7d58p-15,
        0x1.c6cc96p1, // row 8
        0x1.399b54p-3,
        -0x1.496d58p-5,
        0x1.4fbd8cp-7,
        -0x1.4cbf5ep-9,
        0x1.4159bap-11,
        -0x1.304302p-13,
        0x1.12f35p-15,
        0x1.04dba8p2, // row 9
        0x1.13a094p-3,
        -0x1.003c0ep-5,
        0x1.d0fb4cp-8,
        -0x1.9c66d6p-10,
        0x1.65fe24p-12,
        -0x1.31bd0ep-14,
        0x1.04d0b2p-16,
        0x1.2358cap2, // row 10
        0x1.f02f6ap-4,
        -0x1.a11dd6p-6,
        0x1.57a1cp-8,
        -0x1.15baf2p-10,
        0x1.b8dd2cp-13,
        -0x1.590192p-15,
        0x1.06155cp-17,
        0x1.4547cep2, // row 11
        0x1.be5904p-4,
        -0x1.52d702p-6,
        0x1.f9ea86p-9,
        -0x1.73b40ep-11,
        0x1.0ceefap-13,
        -0x1.807c62p-16,
        0x1.16e0d2p-18,
        0x1.62204ep2, // row 12
        0x1.9b223ap-4,
        -0x1.2036c8p-6,
        0x1.8e4e3cp-9,
        -0x1.0f7148p-11,
        0x1.6d15ecp-14,
        -0x1.e5acb2p-17,
        0x1.37301p-19,
        0x1.83fb7p2, // row 13
        0x1.783664p-4,
        -0x1.e3cc3ap-7,
        0x1.3349e4p-9,
        -0x1.81c498p-12,
        0x1.deca1ap-15,
        -0x1.267128p-17,
        0x1.63cadp-20,
        0x1.a15836p2, // row 14
        0x1.5e5a5ap-4,
        -0x1.a4419cp-7,
        0x1.f2ba6p-10,
        -0x1.24ddd8p-12,
        0x1.548238p-15,
        -0x1.887954p-18,
        0x1.b31e42p-21,
        0x1.bf6d94p2, // row 15
        0x1.47454ep-4,
        -0x1.6f34c6p-7,
        0x1.982492p-10,
        -0x1.c17ff8p-13,
        0x1.eaafeap-16,
        -0x1.09cda2p-18,
        0x1.0cfdbap-21,
        0x1.f537b8p2, // row 16
        0x1.24bafp-4,
        -0x1.26577p-7,
        0x1.25b502p-10,
        -0x1.22e4b2p-13,
        0x1.1dfb9ap-16,
        -0x1.18a928p-19,
        0x1.15e44ep-22,
        0x1.19444ap3, // row 17
        0x1.053f06p-4,
        -0x1.d59828p-8,
        0x1.a37626p-11,
        -0x1.746deap-14,
        0x1.48bea4p-17,
        -0x1.21a268p-20,
        0x1.edef88p-24,
        0x1.38a374p3, // row 18
        0x1.d6a076p-5,
        -0x1.7d6f62p-8,
        0x1.3397d8p-11,
        -0x1.eda672p-15,
        0x1.8a243ep-18,
        -0x1.39ae74p-21,
        0x1.0b120ep-24,
        0x0.0p0, // row 19
        0x1.0p0,
        -0x1.20dd76p0,
        0x1.0p0,
        -0x1.81273ep-1,
        0x1.fff922p-2,
        -0x1.332768p-2,
        0x1.3737bep-3,
        0x1.9de09ap-4, // row 20
        0x1.ca7a9ep-1,
        -0x1.e513aap-1,
        0x1.9976fap-1,
        -0x1.27cd4p-1,
        0x1.7b86c2p-2,
        -0x1.bb719ap-3,
        0x1.11498cp-3,
        0x1.5964a4p-3, // row 21
        0x1.ab7826p-1,
        -0x1.b18baep-1,
        0x1.625a3p-1,
        -0x1.f2612ap-2,
        0x1.385fap-2,
        -0x1.61695p-3,
        0x1.b3ca7p-4,
        0x1.ab5388p-3, // row 22
        0x1.9aad22p-1,
        -0x1.9659bap-1,
        0x1.45e39ap-1,
        -0x1.c322c2p-2,
        0x1.16d9bap-2,
        -0x1.3ba0f2p-3,
        0x1.45060cp-4,
        0x1.25257ap-2, // row 23
        0x1.7cff8p-1,
        -0x1.6796d2p-1,
        0x1.160e7p-1,
        -0x1.755156p-2,
        0x1.c13ad6p-3,
        -0x1.ee9f22p-4,
        0x1.0969c8p-4,
        0x1.894856p-2, // row 24
        0x1.5c540ap-1,
        -0x1.362b34p-1,
        0x1.ca681ap-2,
        -0x1.282faep-2,
        0x1.58a508p-3,
        -0x1.705d7cp-4,
        0x1.76e9fp-5,
        0x1.00c2p-1, // row 25
        0x1.3ad868p-1,
        -0x1.05f3ecp-1,
        0x1.6ef664p-2,
        -0x1.c52cc4p-3,
        0x1.faa034p-4,
        -0x1.0523cep-4,
        0x1.08f88ep-5,
        0x1.3f08b8p-1, // row 26
        0x1.1d81c2p-1,
        -0x1.bbd904p-2,
        0x1.267242p-2,
        -0x1.5b2a62p-3,
        0x1.748d7cp-4,
        -0x1.721434p-5,
        0x1.60aaa6p-6,
        0x1.7d5384p-1, // row 27
        0x1.048a08p-1,
        -0x1.7b48fep-2,
        0x1.dd30c8p-3,
        -0x1.0cc788p-3,
        0x1.150104p-4,
        -0x1.093a2cp-5,
        0x1.dec6ep-7,
        0x1.bcdc12p-1, // row 28
        0x1.dd722cp-2,
        -0x1.45c964p-2,
        0x1.84c306p-3,
        -0x1.a2635cp-4,
        0x1.9dfb0cp-5,
        -0x1.7df082p-6,
        0x1.538e22p-7,
        0x1.f52b1cp-1, // row 29
        0x1.bbd5f4p-2,
        -0x1.1e9164p-2,
        0x1.46a926p-3,
        -0x1.51d908p-4,
        0x1.42998p-5,
        -0x1.1f299ep-6,
        0x1.c7b5ap-8,
        0x1.255716p0, // row 30
        0x1.902a88p-2,
        -0x1.dcc876p-3,
        0x1.fc02f2p-4,
        -0x1.ef463ap-5,
        0x1.c07df2p-6,
        -0x1.7d841ap-7,
        0x1.3fc9acp-8,
        0x1.41c638p0, // row 31
        0x1.772c82p-2,
        -0x1.a8a67ap-3,
        0x1.b12f02p-4,
        -0x1.966cb4p-5,
        0x1.6389e8p-6,
        -0x1.24f7aap-7,
        0x1.b7842ep-9,
    };

    private ErfcConstants() {}
}
