package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class DoubleLogConstants {
    /** ln(2), in three parts. */
    public static final double[] LN2 = {
        0x1.62e42fefa39efp-1, // row 0
        0x1.abc9e3b39803fp-56,
        0x1.7b57a079a1934p-111,
    };

    /** 1 / ln(2), in three parts. */
    public static final double[] BINARY = {
        0x1.71547652b82fep0, // row 0
        0x1.777d0ffda0d24p-56,
        -0x1.60bb8a5442ab9p-110,
    };

    /** 1 / ln(10), in three parts. */
    public static final double[] DECIMAL = {
        0x1.bcb7b1526e50ep-2, // row 0
        0x1.95355baaafad3p-57,
        0x1.ee191f71a3012p-112,
    };

    /** The logarithm of each 1 / c of LogConstants.FINE_RECIPROCALS, in three parts. */
    public static final double[] ROWS = {
        -0x1.22941fbcf7966p-2, // row 0
        0x1.76f5eb09628afp-56,
        0x1.a168b2a9642c4p-111,
        -0x1.1675cababa60ep-2, // row 1
        -0x1.ce63eab883717p-61,
        -0x1.1f833e82521e1p-119,
        -0x1.fb9186d5e3e2bp-3, // row 2
        0x1.caaae64f21acbp-57,
        0x1.35f6dfd3ddd52p-111,
        -0x1.c8ff7c79a9a22p-3, // row 3
        0x1.4f689f8434012p-57,
        -0x1.a24ae3b2f53a1p-111,
        -0x1.af3c94e80bff3p-3, // row 4
        0x1.398cff3641985p-58,
        0x1.a262591d1968bp-114,
        -0x1.7ab890210d909p-3, // row 5
        -0x1.be36b2d6a0608p-59,
        -0x1.91ff852536204p-117,
        -0x1.5ff3070a793d4p-3, // row 6
        0x1.bc60efafc6f6ep-58,
        0x1.140655471954p-113,
        -0x1.29552f81ff523p-3, // row 7
        -0x1.301771c407dbfp-57,
        0x1.977b021b7c784p-111,
        -0x1.0d77e7cd08e59p-3, // row 8
        -0x1.9a5dc5e9030acp-57,
        0x1.71dbd9a581398p-111,
        -0x1.e27076e2af2e6p-4, // row 9
        0x1.61578001e0162p-60,
        -0x1.55db94ebc4018p-116,
        -0x1.a926d3a4ad563p-4, // row 10
        -0x1.942f48aa70ea9p-58,
        -0x1.8f353ecfc45dap-113,
        -0x1.341d7961bd1d1p-4, // row 11
        0x1.b599f227becbbp-58,
        0x1.15fbcbe26b491p-113,
        -0x1.f0a30c01162a6p-5, // row 12
        -0x1.85f325c5bbacdp-59,
        0x1.0ece597165991p-113,
        -0x1.77458f632dcfcp-5, // row 13
        -0x1.18d3ca87b9296p-59,
        -0x1.63c9bf701b2a9p-116,
        -0x1.f829b0e7833p-6, // row 14
        -0x1.33e3f04f1ef23p-60,
        0x1.814544147acc9p-114,
        -0x1.fc0a8b0fc03e4p-7, // row 15
        0x1.83092c59642a1p-62,
        0x1.52414fc416fc2p-116,
        0x0.0p0, // row 16
        0x0.0p0,
        0x0.0p0,
        0x1.0415d89e74444p-5, // row 17
        0x1.c05cf1d753622p-59,
        0x1.3bc1c184cef0ap-114,
        0x1.08598b59e3a07p-4, // row 18
        -0x1.dd7009902bf32p-58,
        -0x1.a7da07274e01dp-113,
        0x1.700d30aeac0e1p-4, // row 19
        -0x1.72566212cdd05p-61,
        0x1.1708c4dbe8eefp-118,
        0x1.da727638446a2p-4, // row 20
        0x1.401fa71733019p-58,
        -0x1.0554118a2fe2dp-112,
        0x1.365fcb0159016p-3, // row 21
        0x1.7d411a5b944adp-58,
        -0x1.5e3df93fcc0dbp-112,
        0x1.5bf406b543db2p-3, // row 22
        -0x1.1f5b44c0df7e7p-61,
        -0x1.25a7abe3c6675p-115,
        0x1.95a5adcf7017fp-3, // row 23
        0x1.142c507fb7a3dp-58,
        0x1.7ed39882a0712p-115,
        0x1.d1037f2655e7bp-3, // row 24
        0x1.60629242471a2p-57,
        0x1.f01fe115ec7f7p-113,
        0x1.f991c6cb3b379p-3, // row 25
        0x1.f665066f980a2p-57,
        -0x1.c93e26ec48e0ep-111,
        0x1.1178e8227e47cp-2, // row 26
        -0x1.0e63a5f01c691p-57,
        0x1.03c776a3fb0f1p-111,
        0x1.314f1e1d35ce4p-2, // row 27
        -0x1.3d69909e5c3dcp-56,
        -0x1.f0f8d6f3c6a8ep-110,
        0x1.4718dc271c41bp-2, // row 28
        0x1.8fb4c14c56eefp-60,
        -0x1.019b2f322342bp-114,
        0x1.5d5bddf595f3p-2, // row 29
        -0x1.6541148cbb8a2p-56,
        -0x1.d89fab3e76435p-110,
        0x1.741d876c67bb1p-2, // row 30
        0x1.84a4ee3059583p-56,
        -0x1.967d5479b638cp-111,
        0x1.8b639a88b2df5p-2, // row 31
        -0x1.70f2f38238303p-56,
        -0x1.0d800d551933cp-113,
    };

    /** The same with a multiple of 2^-42 first, as leading and trailing parts. */
    public static final double[] SHORT_ROWS = {
        -0x1.22941fbcf8p-2, // 0
        0x1.a6976f5eb0963p-44, // 1
        -0x1.1675cababap-2, // 2
        -0x1.8380e731f55c4p-44, // 3
        -0x1.fb9186d5e4p-3, // 4
        0x1.d572aab993c87p-47, // 5
        -0x1.c8ff7c79aap-3, // 6
        0x1.7794f689f8434p-45, // 7
        -0x1.af3c94e80cp-3, // 8
        0x1.a4e633fcd9066p-52, // 9
        -0x1.7ab890210ep-3, // 10
        0x1.bdb9072534a58p-45, // 11
        -0x1.5ff3070a7ap-3, // 12
        0x1.8586f183bebf2p-44, // 13
        -0x1.29552f82p-3, // 14
        0x1.5b967f4471dfcp-44, // 15
        -0x1.0d77e7cd08p-3, // 16
        -0x1.cb2cd2ee2f482p-44, // 17
        -0x1.e27076e2bp-4, // 18
        0x1.a342c2af0003cp-45, // 19
        -0x1.a926d3a4acp-4, // 20
        -0x1.563650bd22a9cp-44, // 21
        -0x1.341d7961bcp-4, // 22
        -0x1.1d0929983761p-44, // 23
        -0x1.f0a30c0118p-5, // 24
        0x1.d599e83368e91p-45, // 25
        -0x1.77458f633p-5, // 26
        0x1.181dce586af09p-44, // 27
        -0x1.f829b0e78p-6, // 28
        -0x1.980267c7e09e4p-45, // 29
        -0x1.fc0a8b0fcp-7, // 30
        -0x1.f1e7cf6d3a69cp-50, // 31
        0x0.0p0, // 32
        0x0.0p0, // 33
        0x1.0415d89e78p-5, // 34
        -0x1.dddc7f461c516p-44, // 35
        0x1.08598b59e4p-4, // 36
        -0x1.7e5dd7009902cp-46, // 37
        0x1.700d30aeacp-4, // 38
        0x1.c1e8da99ded32p-49, // 39
        0x1.da72763844p-4, // 40
        0x1.a89401fa71733p-46, // 41
        0x1.365fcb015ap-3, // 42
        -0x1.fd3a0afb9691bp-44, // 43
        0x1.5bf406b544p-3, // 44
        -0x1.27023eb68981cp-46, // 45
        0x1.95a5adcf7p-3, // 46
        0x1.7f22858a0ff6fp-47, // 47
        0x1.d1037f2656p-3, // 48
        -0x1.84a7e75b6f6e4p-47, // 49
        0x1.f991c6cb3cp-3, // 50
        -0x1.90d04cd7cc834p-44, // 51
        0x1.1178e8227ep-2, // 52
        0x1.1ef78ce2d07f2p-44, // 53
        0x1.314f1e1d36p-2, // 54
        -0x1.8e27ad3213cb8p-45, // 55
        0x1.4718dc271cp-2, // 56
        0x1.06c18fb4c14c5p-44, // 57
        0x1.5d5bddf596p-2, // 58
        -0x1.a0b2a08a465dcp-47, // 59
        0x1.741d876c68p-2, // 60
        -0x1.13a7b5b11cfa7p-44, // 61
        0x1.8b639a88b3p-2, // 62
        -0x1.05ae1e5e7047p-45, // 63
    };

    /** The series of log(1 + r) / r, in three parts. */
    public static final double[] SERIES = {
        0x1.0p0, // row 0
        0x0.0p0,
        0x0.0p0,
        -0x1.0p-1, // row 1
        0x0.0p0,
        0x0.0p0,
        0x1.5555555555555p-2, // row 2
        0x1.5555555555555p-56,
        0x1.5555555555555p-110,
        -0x1.0p-2, // row 3
        0x0.0p0,
        0x0.0p0,
        0x1.999999999999ap-3, // row 4
        -0x1.999999999999ap-57,
        0x1.999999999999ap-111,
        -0x1.5555555555555p-3, // row 5
        -0x1.5555555555555p-57,
        -0x1.5555555555555p-111,
        0x1.2492492492492p-3, // row 6
        0x1.2492492492492p-57,
        0x1.2492492492492p-111,
        -0x1.0p-3, // row 7
        0x0.0p0,
        0x0.0p0,
        0x1.c71c71c71c71cp-4, // row 8
        0x1.c71c71c71c71cp-58,
        0x1.c71c71c71c71cp-112,
        -0x1.999999999999ap-4, // row 9
        0x1.999999999999ap-58,
        -0x1.999999999999ap-112,
        0x1.745d1745d1746p-4, // row 10
        -0x1.745d1745d1746p-59,
        0x1.745d1745d1746p-114,
        -0x1.5555555555555p-4, // row 11
        -0x1.5555555555555p-58,
        -0x1.5555555555555p-112,
        0x1.3b13b13b13b14p-4, // row 12
        -0x1.3b13b13b13b14p-58,
        0x1.3b13b13b13b14p-112,
        -0x1.2492492492492p-4, // row 13
        -0x1.2492492492492p-58,
        -0x1.2492492492492p-112,
        0x1.1111111111111p-4, // row 14
        0x1.1111111111111p-60,
        0x1.1111111111111p-116,
        -0x1.0p-4, // row 15
        0x0.0p0,
        0x0.0p0,
        0x1.e1e1e1e1e1e1ep-5, // row 16
        0x1.e1e1e1e1e1e1ep-61,
        0x1.e1e1e1e1e1e1ep-117,
        -0x1.c71c71c71c71cp-5, // row 17
        -0x1.c71c71c71c71cp-59,
        -0x1.c71c71c71c71cp-113,
        0x1.af286bca1af28p-5, // row 18
        0x1.af286bca1af28p-59,
        0x1.af286bca1af28p-113,
        -0x1.999999999999ap-5, // row 19
        0x1.999999999999ap-59,
        -0x1.999999999999ap-113,
        0x1.8618618618618p-5, // row 20
        0x1.8618618618618p-59,
        0x1.8618618618618p-113,
        -0x1.745d1745d1746p-5, // row 21
        0x1.745d1745d1746p-60,
        -0x1.745d1745d1746p-115,
        0x1.642c8590b2164p-5, // row 22
        0x1.642c8590b2164p-60,
        0x1.642c8590b2164p-115,
        -0x1.5555555555555p-5, // row 23
        -0x1.5555555555555p-59,
        -0x1.5555555555555p-113,
        0x1.47ae147ae147bp-5, // row 24
        -0x1.eb851eb851eb8p-61,
        -0x1.47ae147ae147bp-115,
    };

    private DoubleLogConstants() {}
}
