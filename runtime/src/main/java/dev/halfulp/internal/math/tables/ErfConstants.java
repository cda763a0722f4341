package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class ErfConstants {
    /** The series of erf(x) / x in x^2, as leading and trailing parts. */
    public static final double[] TAYLOR = {
        0x1.20dd750429b6dp0, // 0
        0x1.1ae3a914fed8p-56, // 1
        -0x1.812746b0379e7p-2, // 2
        0x1.ee12e49cab7p-57, // 3
        0x1.ce2f21a042be2p-4, // 4
        -0x1.2871bc5e00766p-58, // 5
        -0x1.b82ce31288b51p-6, // 6
        0x1.1015978e7ac92p-61, // 7
        0x1.565bcd0e6a53fp-8, // 8
        -0x1.a73e0832f7e39p-64, // 9
        -0x1.c02db40040b86p-11, // 10
        0x1.d9a497a0f8b0ep-65, // 11
        0x1.f9a326f9b89b7p-14, // 12
        0x1.e9a2341c71459p-68, // 13
        -0x1.f4d25c3e0c2ebp-17, // 14
        -0x1.79b1b9b5c586cp-71, // 15
        0x1.b9e6c9dc651a3p-20, // 16
        -0x1.fe08d49bd93ddp-74, // 17
        -0x1.5f742ec43e71ap-23, // 18
        0x1.d28f03df991d8p-80, // 19
        0x1.fcc5720624c1cp-27, // 20
        -0x1.92e82d499b6p-82, // 21
        -0x1.51d7181c5d36dp-30, // 22
        0x1.edfe29582f8a2p-84, // 23
        0x1.9e6ad5e55a73p-34, // 24
        -0x1.bf57a648fd29ep-89, // 25
        -0x1.d8453cb0c46eap-38, // 26
        0x1.08bb682a55bf7p-93, // 27
        0x1.f683ae4a97007p-42, // 28
        -0x1.1f20dde18eb91p-96, // 29
        -0x1.f56f071a885cfp-46, // 30
        0x1.cc7b158f0ad67p-100, // 31
        0x1.d70b3537f4765p-50, // 32
        -0x1.e1ac82fcae896p-107, // 33
        -0x1.a2007af3447f6p-54, // 34
        0x1.f33fa807de704p-109, // 35
        0x1.5f7919bc67b8cp-58, // 36
        -0x1.ed97289411e8p-113, // 37
        -0x1.18cc8a061c479p-62, // 38
        -0x1.51a1c2e0d5f43p-116, // 39
        0x1.ab5cc31489f29p-67, // 40
        0x1.8a80d6de77f1fp-124, // 41
    };

    /** Past this the f32 result is 1. */
    public static final double SATURATION = 0x1.f5c28f5c28f5cp1;

    /** An argument so small that its result is x times the slope at 0, and lies next to a midpoint between two floats. */
    public static final double HARD_CASE = 0x1.546418p-41;

    /** About the middle of the squares up to there. */
    public static final double CENTRE = 0x1.ecp2;

    /** erf(x) / x in x^2 - CENTRE, up to SATURATION, to 2^-41. */
    public static final double[] WHOLE = {
        0x1.714a947279034p-2, // 0
        -0x1.7fc077d103a2dp-6, // 1
        0x1.294ee9bf7bae6p-9, // 2
        -0x1.f7e506805e4e9p-13, // 3
        0x1.b34e94f335e56p-16, // 4
        -0x1.7210595ab060fp-19, // 5
        0x1.2ed4992aaed8ap-22, // 6
        -0x1.d68dc1832116cp-26, // 7
        0x1.585ebe3ac2878p-29, // 8
        -0x1.d90002d7b705ap-33, // 9
        0x1.3078d36afd4f4p-36, // 10
        -0x1.6f8e69e65977ep-40, // 11
        0x1.a0d0cff593a77p-44, // 12
        -0x1.bd433d5698451p-48, // 13
        0x1.bfaeb95c46e62p-52, // 14
        -0x1.a602545a37ff1p-56, // 15
        0x1.7e8f7fd60a0a6p-60, // 16
        -0x1.5a98fb956a0a6p-64, // 17
        0x1.131aae9d06757p-68, // 18
        -0x1.34e277eb9f0f4p-73, // 19
        0x1.0043278942ee7p-77, // 20
        -0x1.86d9994c8473ep-81, // 21
        0x1.e8cfc408250e3p-86, // 22
    };

    /** The p of u = (x - p) / (x + p). */
    public static final double POLE = 0x1.4p1;

    /** (1 - erf(x)) e^(x^2) in u, for x from 1 to 6, as leading and trailing parts. */
    public static final double[] TAIL = {
        0x1.afbb3f3b7343bp-3, // 0
        -0x1.9f42a50e07412p-58, // 1
        -0x1.7ca88dec217a6p-2, // 2
        -0x1.a9df9d651ab81p-56, // 3
        0x1.01c11a735cd98p-2, // 4
        0x1.6aee6121f5b98p-56, // 5
        -0x1.0011543716c91p-3, // 6
        -0x1.a4282e2f377c2p-57, // 7
        0x1.470ba1f67e9fbp-5, // 8
        -0x1.9d5d4fa5f5a2bp-59, // 9
        -0x1.05bb2fe5bf622p-8, // 10
        -0x1.6054f23377c63p-63, // 11
        -0x1.5a5716ce53fc7p-9, // 12
        0x1.7691b71858454p-65, // 13
        0x1.cb3b61b982c85p-11, // 14
        -0x1.27244fddf029p-67, // 15
        0x1.def2ca69fe4dfp-13, // 16
        -0x1.52dd197f504c1p-68, // 17
        -0x1.0e466948d4cfdp-13, // 18
        0x1.cd4df65a03a7bp-67, // 19
        -0x1.1ebe5ad6b40efp-15, // 20
        -0x1.395cc7bf3b1a9p-70, // 21
        0x1.384cecb83710fp-16, // 22
        -0x1.5b1bb1485d3c2p-71, // 23
        0x1.fb043d2e9a792p-18, // 24
        0x1.a385451c46c71p-75, // 25
        -0x1.3479b4307e2d2p-19, // 26
        0x1.6f973fa6b376cp-76, // 27
        -0x1.e79e78293b6d5p-20, // 28
        0x1.2fd42272cd51fp-74, // 29
        0x1.43a6ec5d07ea8p-24, // 30
        0x1.d6638639ef4e9p-79, // 31
        0x1.a1a94baf2dfe3p-22, // 32
        0x1.465fac8573e78p-78, // 33
        0x1.71c5d7c439ee6p-24, // 34
        -0x1.dc61e72c072ap-85, // 35
        -0x1.ef1e1841dc776p-25, // 36
        -0x1.63adddcae1b67p-79, // 37
        -0x1.0c7aafe1af373p-25, // 38
        -0x1.0c3c452acaf9dp-82, // 39
    };

    /** erf(j / 8), as leading and trailing parts. */
    public static final double[] EIGHTHS = {
        0x0.0p0, // 0
        0x0.0p0, // 1
        0x1.1f5e1a35c3b89p-3, // 2
        0x1.d0b6d6493e0f4p-57, // 3
        0x1.1af54e232d609p-2, // 4
        -0x1.bee921fa4172bp-56, // 5
        0x1.9dd0d2b721f39p-2, // 6
        -0x1.1671c021d14c4p-56, // 7
        0x1.0a7ef5c18edd2p-1, // 8
        0x1.5e809f1a31a28p-56, // 9
        0x1.3f196dcd0f135p-1, // 10
        -0x1.f25f4f6fdf70bp-56, // 11
        0x1.6c1c9759d0e5fp-1, // 12
        0x1.b1432f2cbc455p-55, // 13
        0x1.91724951b8fc6p-1, // 14
        -0x1.27912dd352f8bp-55, // 15
        0x1.af767a741088bp-1, // 16
        -0x1.c97f778122797p-56, // 17
        0x1.c6dad2829ec62p-1, // 18
        -0x1.ab76d4cba3d05p-57, // 19
        0x1.d8865d98abe01p-1, // 20
        -0x1.fcec4afb974d9p-55, // 21
        0x1.e5768c3b4a3fcp-1, // 22
        0x1.8b62674f8989p-57, // 23
        0x1.eea5557137aep-1, // 24
        -0x1.385e445f2c96dp-55, // 25
        0x1.f4f693b67bd77p-1, // 26
        -0x1.3a1ee1406c356p-56, // 27
        0x1.f92d077f8d56dp-1, // 28
        0x1.8b55ef493fce7p-56, // 29
        0x1.fbe61eef4cf6ap-1, // 30
        0x1.15ded88667618p-55, // 31
        0x1.fd9ae142795e3p-1, // 32
        0x1.972801904b9a3p-56, // 33
        0x1.fea4218d6594ap-1, // 34
        -0x1.e3333d8f7d98cp-58, // 35
        0x1.ff404760319b4p-1, // 36
        0x1.f142071432025p-56, // 37
        0x1.ff9960f3eb327p-1, // 38
        -0x1.08b1ca6e97f8p-56, // 39
        0x1.ffcaa8f4c9beap-1, // 40
        0x1.b0cee160116f9p-55, // 41
        0x1.ffe514bbdc197p-1, // 42
        -0x1.cd963345b5c6dp-58, // 43
        0x1.fff2cfb0453d9p-1, // 44
        0x1.9a913686042a3p-55, // 45
        0x1.fff9ba420e834p-1, // 46
        0x1.1379ec5aa630ep-56, // 47
        0x1.fffd1ac4135f9p-1, // 48
        0x1.eeafa1ecd6cefp-55, // 49
        0x1.fffeb3ebb267bp-1, // 50
        0x1.e47f697047cbap-57, // 51
        0x1.ffff6f9f67e55p-1, // 52
        0x1.e1e4483ba034bp-55, // 53
        0x1.ffffc316d9edp-1, // 54
        -0x1.8b32f44f46b3bp-55, // 55
        0x1.ffffe710d565ep-1, // 56
        0x1.c9ea52d76dc04p-55, // 57
        0x1.fffff618c3da6p-1, // 58
        -0x1.19309ce23aa3ep-58, // 59
        0x1.fffffc2f171e3p-1, // 60
        0x1.85edd0395f475p-55, // 61
        0x1.fffffe92ced93p-1, // 62
        -0x1.d2db2ecfe14aep-55, // 63
    };

    /** The slope at each j / 8, as leading and trailing parts. */
    public static final double[] SLOPES = {
        0x1.20dd750429b6dp0, // 0
        0x1.1ae3a914fed8p-56, // 1
        0x1.1c62fa1e869b6p0, // 2
        0x1.ce6909ad6a1e7p-55, // 3
        0x1.0f5d1602f7e41p0, // 4
        -0x1.3e41778d4b1eep-55, // 5
        0x1.f5f0cdaf15313p-1, // 6
        0x1.dff29f5ad8117p-60, // 7
        0x1.c1efca49a5011p-1, // 8
        0x1.4c081d7f495p-55, // 9
        0x1.86e9694134b9ep-1, // 10
        -0x1.3bda1314b1d68p-55, // 11
        0x1.492e42d78d2c5p-1, // 12
        -0x1.8bd386a7ba3f6p-55, // 13
        0x1.0cab61f084b93p-1, // 14
        0x1.098a511a778e7p-56, // 15
        0x1.a911f096fbc26p-2, // 16
        -0x1.086a09f735b33p-56, // 17
        0x1.45e99bcbb7915p-2, // 18
        0x1.7bcd0125a8155p-56, // 19
        0x1.e4652fadcb6b2p-3, // 20
        -0x1.e950836901024p-61, // 21
        0x1.5ce595c455b0ap-3, // 22
        0x1.c317415c2c6e1p-59, // 23
        0x1.e723726b824a9p-4, // 24
        -0x1.2203197eea764p-59, // 25
        0x1.499d478bca735p-4, // 26
        0x1.31c41d17378e2p-60, // 27
        0x1.b055303221015p-5, // 28
        0x1.cba9ea60ed019p-59, // 29
        0x1.12ceb37ff9bc3p-5, // 30
        0x1.a3b0b09d34761p-59, // 31
        0x1.529b9e8cf9a1ep-6, // 32
        0x1.b47becf12c4e4p-61, // 33
        0x1.94624e78e0fafp-7, // 34
        -0x1.41864737c78ffp-61, // 35
        0x1.d4143a9dfe965p-8, // 36
        -0x1.6eec3c35c7ed7p-63, // 37
        0x1.06918b6355624p-8, // 38
        0x1.21b463b8e3ap-62, // 39
        0x1.1d83170fbf6fbp-9, // 40
        0x1.ea3671efbb74ap-63, // 41
        0x1.2ce898809244ep-10, // 42
        0x1.092b45493a9e8p-64, // 43
        0x1.3360ccd23db3ap-11, // 44
        0x1.39e15444e9dddp-69, // 45
        0x1.30538fbb77ecdp-12, // 46
        0x1.8c5e8c1b3532fp-69, // 47
        0x1.2408e9ba3327fp-13, // 48
        -0x1.7e1d81587040cp-67, // 49
        0x1.0f9e1b4dd36dfp-14, // 50
        -0x1.3fedc80d9c7aep-71, // 51
        0x1.e9b5e8d00ce77p-16, // 52
        -0x1.cbbe2ecd1cfacp-70, // 53
        0x1.abe09e9144b5ep-17, // 54
        0x1.308300923fe4bp-71, // 55
        0x1.6a597219a93dap-18, // 56
        -0x1.cbf8fbc2cd5cdp-72, // 57
        0x1.296a70f414053p-19, // 58
        0x1.036e65808a17dp-74, // 59
        0x1.d9371e2ff7c35p-21, // 60
        0x1.0aed0951e078dp-75, // 61
        0x1.6ce1aa3fd7bddp-22, // 62
        0x1.bf15b0bc56aabp-80, // 63
    };

    /** What is added to x before its row is read from the bits. */
    public static final double ROW_OFFSET = 0x1.5p0;

    /** The lowest of those bits. */
    public static final int ROW_SHIFT = 0x13;

    /** What is to be added to the slope of every row. */
    public static final double SLOPE_EXCESS = -0x1.f7ac926p-25;

    /** For each row, a centre c and a polynomial of degree 6 in x - c. */
    public static final double[] PIECES = {
        0x1.7948a8p-1, // row 0
        0x1.67c04ap-1,
        0x1.4faa08p-1,
        -0x1.eeb0a6p-2,
        0x1.33e28ap-6,
        0x1.3b96acp-3,
        -0x1.a1c774p-5,
        -0x1.ad5666p-6,
        0x1.c75d4p-1, // row 1
        0x1.954326p-1,
        0x1.05efe4p-1,
        -0x1.d1ecc4p-2,
        0x1.9687b2p-4,
        0x1.b874ap-4,
        -0x1.168fd4p-4,
        -0x1.43e5b8p-7,
        0x1.f36d44p-1, // row 2
        0x1.aa1d48p-1,
        0x1.be32f4p-2,
        -0x1.b33ddep-2,
        0x1.0c9b04p-3,
        0x1.3e4c42p-4,
        -0x1.1da558p-4,
        0x1.1e2322p-8,
        0x1.245468p0, // row 3
        0x1.c98f0ep-1,
        0x1.39a75p-2,
        -0x1.662a3ep-2,
        0x1.5038cep-3,
        0x1.76a062p-6,
        -0x1.e87f18p-5,
        0x1.f71a0ap-7,
        0x1.3d0ceep0, // row 4
        0x1.d71c02p-1,
        0x1.f27c04p-3,
        -0x1.34ae5ap-2,
        0x1.5790a6p-3,
        -0x1.bde426p-9,
        -0x1.8e5842p-5,
        0x1.5f6d3cp-6,
        0x1.63c8fp0, // row 5
        0x1.e6ba0ap-1,
        0x1.4eec36p-3,
        -0x1.d17866p-3,
        0x1.3fa0d2p-3,
        -0x1.0bd228p-5,
        -0x1.d58d82p-6,
        0x1.6cec2cp-6,
        0x1.7fb278p0, // row 6
        0x1.ee92dcp-1,
        0x1.e8deb8p-4,
        -0x1.6e5cf6p-3,
        0x1.1c989p-3,
        -0x1.6caaep-5,
        -0x1.ec5e1p-7,
        0x1.4953fp-6,
        0x1.a1ad4ap0, // row 7
        0x1.f53afp-1,
        0x1.42a866p-4,
        -0x1.07374ep-3,
        0x1.d10c42p-4,
        -0x1.97d572p-5,
        -0x1.a2c204p-10,
        0x1.ecee8ep-7,
        0x1.c1af24p0, // row 8
        0x1.f95a04p-1,
        0x1.a6795cp-5,
        -0x1.730dd6p-4,
        0x1.6c1c92p-4,
        -0x1.8838a6p-5,
        0x1.c724c2p-8,
        0x1.2142bcp-7,
        0x1.e3eba4p0, // row 9
        0x1.fc278ep-1,
        0x1.0368eap-5,
        -0x1.ea5d7cp-5,
        0x1.09bf22p-4,
        -0x1.52e904p-5,
        0x1.829e08p-7,
        0x1.0db256p-8,
        0x1.fec358p0, // row 10
        0x1.fd8daap-1,
        0x1.593572p-6,
        -0x1.585fb4p-5,
        0x1.90857p-5,
        -0x1.1cbf9ep-5,
        0x1.abfafap-7,
        0x1.087978p-12,
        0x1.0ffaa8p1, // row 11
        0x1.fea3dep-1,
        0x1.94aa92p-7,
        -0x1.adec42p-6,
        0x1.0ec88cp-5,
        -0x1.b01232p-6,
        0x1.99364p-7,
        -0x1.c6f274p-10,
        0x1.205e7ep1, // row 12
        0x1.ff42f6p-1,
        0x1.ce0b52p-8,
        -0x1.043b16p-6,
        0x1.6057dcp-6,
        -0x1.3626d8p-6,
        0x1.5b7638p-7,
        -0x1.7b806ap-9,
        0x1.308c1ep1, // row 13
        0x1.ff9b9ap-1,
        0x1.0149d4p-8,
        -0x1.321352p-7,
        0x1.ba9c7cp-7,
        -0x1.a8878p-7,
        0x1.0f4216p-7,
        -0x1.92fa5cp-9,
        0x1.3ff308p1, // row 14
        0x1.ffca8cp-1,
        0x1.1e15d4p-9,
        -0x1.658a56p-8,
        0x1.121032p-7,
        -0x1.1aee4p-7,
        0x1.91824cp-8,
        -0x1.7152dcp-9,
        0x1.4fd34cp1, // row 15
        0x1.ffe4ep-1,
        0x1.2f1618p-10,
        -0x1.8d92e8p-9,
        0x1.4270a8p-8,
        -0x1.64b8d2p-8,
        0x1.15e3d6p-8,
        -0x1.26b74ep-9,
        0x1.67c58ep1, // row 16
        0x1.fff6c6p-1,
        0x1.b6aa9ep-12,
        -0x1.3432dp-10,
        0x1.0e77dp-9,
        -0x1.48c334p-9,
        0x1.224512p-9,
        -0x1.6c4a5cp-10,
        0x1.88147ap1, // row 17
        0x1.fffe1p-1,
        0x1.8e93fap-14,
        -0x1.310912p-12,
        0x1.26d5dp-11,
        -0x1.90b82cp-11,
        0x1.968512p-11,
        -0x1.33018cp-11,
        0x1.a80696p1, // row 18
        0x1.ffffa2p-1,
        0x1.457f42p-16,
        -0x1.0cc116p-14,
        0x1.1b35fcp-13,
        -0x1.a84f1cp-13,
        0x1.e3cfc6p-13,
        -0x1.a2faccp-13,
        0x1.c7c0cep1, // row 19
        0x1.fffffp-1,
        0x1.e064aep-19,
        -0x1.a49cfp-17,
        0x1.df6d9ap-16,
        -0x1.87cc9p-15,
        0x1.ee8d06p-15,
        -0x1.daca6p-15,
        0x1.ea8f1ep1, // row 20
        0x1.fffffep-1,
        0x1.1ca5a6p-21,
        -0x1.e52684p-20,
        0x1.2b55f8p-18,
        -0x1.09ad1cp-17,
        0x1.6d85fap-17,
        -0x1.d913b4p-17,
        0x0.0p0, // row 21
        0x0.0p0,
        0x1.20dd76p0,
        -0x1.58d61p-31,
        -0x1.81273ep-2,
        -0x1.435e26p-17,
        0x1.cf7e12p-4,
        -0x1.3b32c4p-8,
        0x1.b1fbacp-4, // row 22
        0x1.e7df06p-4,
        0x1.1da3f2p0,
        -0x1.e43b1ap-4,
        -0x1.744d8ap-2,
        0x1.e093ecp-5,
        0x1.b4127ap-4,
        -0x1.3b9b2ap-6,
        0x1.599078p-3, // row 23
        0x1.82422cp-3,
        0x1.18c1c2p0,
        -0x1.7afb8ep-3,
        -0x1.6106e6p-2,
        0x1.73cf6ap-4,
        0x1.8f789p-4,
        -0x1.ad4ffp-6,
        0x1.cb9a38p-3, // row 24
        0x1.fe079cp-3,
        0x1.12ad6ep0,
        -0x1.ed226ap-3,
        -0x1.4958fcp-2,
        0x1.dc83c6p-4,
        0x1.6004f4p-4,
        -0x1.f99458p-6,
        0x1.1c4f66p-2, // row 25
        0x1.38c0dcp-2,
        0x1.0b6f0ep0,
        -0x1.290224p-2,
        -0x1.2d9a5p-2,
        0x1.19b8e6p-3,
        0x1.2b2aeap-4,
        -0x1.2ca414p-5,
        0x1.654028p-2, // row 26
        0x1.8356ep-2,
        0x1.ff85bcp-1,
        -0x1.64ead6p-2,
        -0x1.02005p-2,
        0x1.47e422p-3,
        0x1.b2f3a8p-5,
        -0x1.1a925cp-5,
        0x1.92b556p-2, // row 27
        0x1.b00786p-2,
        0x1.eef1cep-1,
        -0x1.854b24p-2,
        -0x1.c7cbeap-3,
        0x1.5d1642p-3,
        0x1.506d92p-5,
        -0x1.ec01d2p-5,
        0x1.daeff6p-2, // row 28
        0x1.f3d702p-2,
        0x1.d1e8c6p-1,
        -0x1.b02edap-2,
        -0x1.61f268p-3,
        0x1.723df6p-3,
        0x1.2bd634p-6,
        -0x1.f37fbep-5,
        0x1.101678p-1, // row 29
        0x1.1868c4p-1,
        0x1.b396aep-1,
        -0x1.cef652p-2,
        -0x1.f97eaap-4,
        0x1.77cebap-3,
        -0x1.026c82p-9,
        -0x1.a67ed4p-5,
        0x1.32ac7ap-1, // row 30
        0x1.34c28p-1,
        0x1.9390d2p-1,
        -0x1.e372fep-2,
        -0x1.2ffb44p-4,
        0x1.6fcc5ep-3,
        -0x1.548adcp-6,
        -0x1.4216f4p-5,
        0x1.56073cp-1, // row 31
        0x1.4f76b4p-1,
        0x1.71c242p-1,
        -0x1.ee03f4p-2,
        -0x1.a7f0dp-6,
        0x1.5b016ep-3,
        -0x1.3861d6p-5,
        -0x1.59bb9p-5,
    };

    private ErfConstants() {}
}
