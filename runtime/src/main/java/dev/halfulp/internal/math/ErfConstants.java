package dev.halfulp.internal.math;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
final class ErfConstants {
    /** The series of erf(x) / x in x^2, as leading and trailing parts. */
    static final double[] TAYLOR = {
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
    static final double SATURATION = 0x1.f5c28f5c28f5cp1;

    /** About the middle of the squares up to there. */
    static final double CENTRE = 0x1.ecp2;

    /** erf(x) / x in x^2 - CENTRE, up to SATURATION, to 2^-41. */
    static final double[] WHOLE = {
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
    static final double POLE = 0x1.4p1;

    /** (1 - erf(x)) e^(x^2) in u, for x from 1 to 6, as leading and trailing parts. */
    static final double[] TAIL = {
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

    private ErfConstants() {}
}
