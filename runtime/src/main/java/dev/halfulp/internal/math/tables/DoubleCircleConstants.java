package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class DoubleCircleConstants {
    /** pi / 32, in three parts. */
    public static final double[] STEP = {
        0x1.921fb54442d18p-4, // row 0
        0x1.1a62633145c07p-58,
        -0x1.f1976b7ed8fbcp-114,
    };

    /** sin(j pi / 32) for three quarters of a turn, in three parts. */
    public static final double[] SINES = {
        0x0.0p0, // row 0
        0x0.0p0,
        0x0.0p0,
        0x1.917a6bc29b42cp-4, // row 1
        -0x1.e2718d26ed688p-60,
        -0x1.18edefcf7ef57p-116,
        0x1.8f8b83c69a60bp-3, // row 2
        -0x1.26d19b9ff8d82p-57,
        0x1.9b09f9ca72c69p-111,
        0x1.294062ed59f06p-2, // row 3
        -0x1.5d28da2c4612dp-56,
        0x1.7eea71c14d05cp-110,
        0x1.87de2a6aea963p-2, // row 4
        -0x1.72cedd3d5a61p-57,
        -0x1.11e4420e0a4b5p-112,
        0x1.e2b5d3806f63bp-2, // row 5
        0x1.e0d891d3c6841p-58,
        0x1.878ed68aad82ap-112,
        0x1.1c73b39ae68c8p-1, // row 6
        0x1.b25dd267f66p-55,
        -0x1.56f3106b0516dp-109,
        0x1.44cf325091dd6p-1, // row 7
        0x1.8076a2cfdc6b3p-57,
        0x1.11a6e1c0b805fp-111,
        0x1.6a09e667f3bcdp-1, // row 8
        -0x1.bdd3413b26456p-55,
        0x1.57d3e3adec175p-109,
        0x1.8bc806b151741p-1, // row 9
        -0x1.2c5e12ed1336dp-55,
        0x1.cc9ab51d0df4ep-110,
        0x1.a9b66290ea1a3p-1, // row 10
        0x1.9f630e8b6dac8p-60,
        0x1.f345a348e97cdp-115,
        0x1.c38b2f180bdb1p-1, // row 11
        -0x1.6e0b1757c8d07p-56,
        -0x1.d3f8010ae0079p-111,
        0x1.d906bcf328d46p-1, // row 12
        0x1.457e610231ac2p-56,
        -0x1.4f3f87abe1619p-111,
        0x1.e9f4156c62ddap-1, // row 13
        0x1.760b1e2e3f81ep-55,
        -0x1.1ce7542369ecdp-109,
        0x1.f6297cff75cbp-1, // row 14
        0x1.562172a361fd3p-56,
        -0x1.63744e82fc701p-110,
        0x1.fd88da3d12526p-1, // row 15
        -0x1.87df6378811c7p-55,
        0x1.ba7bd68b25db4p-110,
        0x1.0p0, // row 16
        0x0.0p0,
        0x0.0p0,
        0x1.fd88da3d12526p-1, // row 17
        -0x1.87df6378811c7p-55,
        0x1.ba7bd68b25db4p-110,
        0x1.f6297cff75cbp-1, // row 18
        0x1.562172a361fd3p-56,
        -0x1.63744e82fc701p-110,
        0x1.e9f4156c62ddap-1, // row 19
        0x1.760b1e2e3f81ep-55,
        -0x1.1ce7542369ecdp-109,
        0x1.d906bcf328d46p-1, // row 20
        0x1.457e610231ac2p-56,
        -0x1.4f3f87abe1619p-111,
        0x1.c38b2f180bdb1p-1, // row 21
        -0x1.6e0b1757c8d07p-56,
        -0x1.d3f8010ae0079p-111,
        0x1.a9b66290ea1a3p-1, // row 22
        0x1.9f630e8b6dac8p-60,
        0x1.f345a348e97cdp-115,
        0x1.8bc806b151741p-1, // row 23
        -0x1.2c5e12ed1336dp-55,
        0x1.cc9ab51d0df4ep-110,
        0x1.6a09e667f3bcdp-1, // row 24
        -0x1.bdd3413b26456p-55,
        0x1.57d3e3adec175p-109,
        0x1.44cf325091dd6p-1, // row 25
        0x1.8076a2cfdc6b3p-57,
        0x1.11a6e1c0b805fp-111,
        0x1.1c73b39ae68c8p-1, // row 26
        0x1.b25dd267f66p-55,
        -0x1.56f3106b0516dp-109,
        0x1.e2b5d3806f63bp-2, // row 27
        0x1.e0d891d3c6841p-58,
        0x1.878ed68aad82ap-112,
        0x1.87de2a6aea963p-2, // row 28
        -0x1.72cedd3d5a61p-57,
        -0x1.11e4420e0a4b5p-112,
        0x1.294062ed59f06p-2, // row 29
        -0x1.5d28da2c4612dp-56,
        0x1.7eea71c14d05cp-110,
        0x1.8f8b83c69a60bp-3, // row 30
        -0x1.26d19b9ff8d82p-57,
        0x1.9b09f9ca72c69p-111,
        0x1.917a6bc29b42cp-4, // row 31
        -0x1.e2718d26ed688p-60,
        -0x1.18edefcf7ef57p-116,
        0x0.0p0, // row 32
        0x0.0p0,
        0x0.0p0,
        -0x1.917a6bc29b42cp-4, // row 33
        0x1.e2718d26ed688p-60,
        0x1.18edefcf7ef57p-116,
        -0x1.8f8b83c69a60bp-3, // row 34
        0x1.26d19b9ff8d82p-57,
        -0x1.9b09f9ca72c69p-111,
        -0x1.294062ed59f06p-2, // row 35
        0x1.5d28da2c4612dp-56,
        -0x1.7eea71c14d05cp-110,
        -0x1.87de2a6aea963p-2, // row 36
        0x1.72cedd3d5a61p-57,
        0x1.11e4420e0a4b5p-112,
        -0x1.e2b5d3806f63bp-2, // row 37
        -0x1.e0d891d3c6841p-58,
        -0x1.878ed68aad82ap-112,
        -0x1.1c73b39ae68c8p-1, // row 38
        -0x1.b25dd267f66p-55,
        0x1.56f3106b0516dp-109,
        -0x1.44cf325091dd6p-1, // row 39
        -0x1.8076a2cfdc6b3p-57,
        -0x1.11a6e1c0b805fp-111,
        -0x1.6a09e667f3bcdp-1, // row 40
        0x1.bdd3413b26456p-55,
        -0x1.57d3e3adec175p-109,
        -0x1.8bc806b151741p-1, // row 41
        0x1.2c5e12ed1336dp-55,
        -0x1.cc9ab51d0df4ep-110,
        -0x1.a9b66290ea1a3p-1, // row 42
        -0x1.9f630e8b6dac8p-60,
        -0x1.f345a348e97cdp-115,
        -0x1.c38b2f180bdb1p-1, // row 43
        0x1.6e0b1757c8d07p-56,
        0x1.d3f8010ae0079p-111,
        -0x1.d906bcf328d46p-1, // row 44
        -0x1.457e610231ac2p-56,
        0x1.4f3f87abe1619p-111,
        -0x1.e9f4156c62ddap-1, // row 45
        -0x1.760b1e2e3f81ep-55,
        0x1.1ce7542369ecdp-109,
        -0x1.f6297cff75cbp-1, // row 46
        -0x1.562172a361fd3p-56,
        0x1.63744e82fc701p-110,
        -0x1.fd88da3d12526p-1, // row 47
        0x1.87df6378811c7p-55,
        -0x1.ba7bd68b25db4p-110,
    };

    /** The series of (sin(r) - r) / r^3 in r^2. */
    public static final double[] HIGHER_SINE = {
        -0x1.5555555555555p-3, // 0
        0x1.1111111111111p-7, // 1
        -0x1.a01a01a01a01ap-13, // 2
        0x1.71de3a556c734p-19, // 3
    };

    /** The series of (cos(r) - 1 + r^2 / 2) / r^4 in r^2. */
    public static final double[] HIGHER_COSINE = {
        0x1.5555555555555p-5, // 0
        -0x1.6c16c16c16c17p-10, // 1
        0x1.a01a01a01a01ap-16, // 2
        -0x1.27e4fb7789f5cp-22, // 3
    };

    /** The series of sin(f pi / 32) / f in f^2, in three parts. */
    public static final double[] SINE = {
        0x1.921fb54442d18p-4, // row 0
        0x1.1a62633145c07p-58,
        -0x1.f1976b7ed8fbcp-114,
        -0x1.4abbce625be53p-13, // row 1
        0x1.05511c68476a8p-67,
        0x1.b6fb331fd7ce8p-121,
        0x1.466bc6775aae2p-24, // row 2
        -0x1.6dc0cbddb0fc3p-79,
        0x1.861605f8efce9p-135,
        -0x1.32d2cce62bd86p-36, // row 3
        0x1.066847a026e69p-90,
        -0x1.62557d2d9fea2p-148,
        0x1.50783487ee782p-49, // row 4
        -0x1.1be14e6e8854ap-103,
        0x1.e94ceb0614fadp-158,
        -0x1.e3074fde8871fp-63, // row 5
        -0x1.88ef203b0a336p-117,
        0x1.f31f80d05b784p-171,
        0x1.e8f434d018d63p-77, // row 6
        0x1.94682b2571263p-132,
        0x1.55cb0af586b49p-187,
        -0x1.6fadb9f155744p-91, // row 7
        0x1.bab97c50b4cdp-145,
        0x1.954dfb7087dacp-199,
        0x1.aaec32af93359p-106, // row 8
        0x1.4fe55050e576ap-161,
        -0x1.23619c6fb984cp-216,
        -0x1.8a404211f9547p-121, // row 9
        -0x1.6d424c0620248p-179,
        -0x1.d68314d16fa55p-235,
    };

    /** The series of cos(f pi / 32) in f^2, in three parts. */
    public static final double[] COSINE = {
        0x1.0p0, // row 0
        0x0.0p0,
        0x0.0p0,
        -0x1.3bd3cc9be45dep-8, // row 1
        -0x1.692b71366cc04p-62,
        -0x1.8358e10acd48p-116,
        0x1.03c1f081b5ac4p-18, // row 2
        -0x1.32b33f87fc145p-72,
        0x1.a2538125c8c3bp-126,
        -0x1.55d3c7e3cbffap-30, // row 3
        0x1.d582920937625p-89,
        0x1.3a0552de6d0a3p-144,
        0x1.e1f506891babbp-43, // row 4
        -0x1.7362f495c096dp-100,
        -0x1.7f2317ba266c9p-158,
        -0x1.a6d1f2a204a8cp-56, // row 5
        0x1.5961232276df6p-110,
        0x1.70cc52816cd1bp-166,
        0x1.f9d38a3763cc3p-70, // row 6
        -0x1.c8a14c8bd6bc5p-124,
        0x1.22e31df5ce2f4p-179,
        -0x1.b6e24f44b128fp-84, // row 7
        -0x1.6de1e0a0c23b9p-139,
        0x1.a6779b29d746fp-197,
        0x1.20c62c2f2d7f5p-98, // row 8
        -0x1.5a3cd1a11c7a2p-152,
        0x1.a6943fd21ba75p-206,
        -0x1.2a0c591af8314p-113, // row 9
        -0x1.215803afbd5f8p-167,
        0x1.40cb9eb39ab24p-221,
    };

    /** Row j has 2^16j * 32 / pi modulo 2^58, in five parts. */
    public static final double[] STEPS = {
        0x1.45f306dc9c883p3, // row 0
        -0x1.6b01ec5417056p-51,
        -0x1.6447e493ad4cep-105,
        0x1.e21c820ff28b2p-159,
        -0x1.508510ea79237p-214,
        0x1.45f306dc9c883p19, // row 1
        -0x1.6b01ec5417056p-35,
        -0x1.6447e493ad4cep-89,
        0x1.e21c820ff28b2p-143,
        -0x1.508510ea79237p-198,
        0x1.45f306dc9c883p35, // row 2
        -0x1.6b01ec5417056p-19,
        -0x1.6447e493ad4cep-73,
        0x1.e21c820ff28b2p-127,
        -0x1.508510ea79237p-182,
        0x1.45f306dc9c883p51, // row 3
        -0x1.6b01ec5417056p-3,
        -0x1.6447e493ad4cep-57,
        0x1.e21c820ff28b2p-111,
        -0x1.508510ea79237p-166,
        0x1.cc1b727220a95p57, // row 4
        -0x1.ec54170565912p-3,
        0x1.b6c52b3278872p-61,
        0x1.07f9458eaf7afp-118,
        -0x1.d4f246dc8e2dfp-175,
        0x1.727220a94fe14p57, // row 5
        -0x1.505c1596447e5p3,
        0x1.b14acc9e21c82p-51,
        0x1.fe5163abdebbcp-108,
        0x1.586dc91b8e909p-162,
        0x1.054a7f09d5f48p54, // row 6
        -0x1.596447e493ad5p-1,
        0x1.93c439041fe51p-56,
        0x1.8eaf7aef1586ep-110,
        -0x1.b7238b7b645a4p-165,
        0x1.4fe13abe8fa9ap57, // row 7
        0x1.bb81b6c52b328p3,
        -0x1.de37df00d74e3p-51,
        0x1.7bd778ac36e49p-105,
        -0x1.1c5bdb22d1ffap-160,
        0x1.3abe8fa9a6eep57, // row 8
        0x1.b6c52b3278872p3,
        0x1.07f9458eaf7afp-54,
        -0x1.d4f246dc8e2dfp-111,
        0x1.374b801924bbbp-166,
        0x1.1f534ddc0db63p56, // row 9
        -0x1.a99b0ef1bef8p2,
        -0x1.ae9c5421443aap-52,
        0x1.b7246e3a424ddp-108,
        0x1.700324977504fp-163,
        0x1.a6ee06db14acdp57, // row 10
        -0x1.8778df7c035d4p3,
        0x1.d5ef5de2b0db9p-51,
        0x1.1b8e909374b8p-106,
        0x1.924bba8274648p-162,
        0x1.b6c52b3278872p51, // row 11
        0x1.07f9458eaf7afp-6,
        -0x1.d4f246dc8e2dfp-63,
        0x1.374b801924bbbp-118,
        -0x1.f62e6de301e21p-172,
        0x1.14acc9e21c821p57, // row 12
        -0x1.ae9c5421443aap-4,
        0x1.b7246e3a424ddp-60,
        0x1.700324977504fp-115,
        -0x1.cdbc603c429c7p-169,
        0x1.93c439041fe51p56, // row 13
        0x1.8eaf7aef1586ep2,
        -0x1.b7238b7b645a4p-53,
        0x1.924bba8274648p-114,
        0x1.cfe1deb1cb12ap-168,
        0x1.c820ff28b1d5fp53, // row 14
        -0x1.443a9e48db91cp-4,
        -0x1.6f6c8b47fe6dbp-58,
        -0x1.115f62e6de302p-112,
        0x1.deb1cb129a73fp-168,
        0x1.fe5163abdebbcp52, // row 15
        0x1.586dc91b8e909p-2,
        0x1.ba5c00c925dd4p-57,
        0x1.3a32439fc3bd6p-113,
        0x1.cb129a73ee882p-168,
        0x1.163abdebbc562p56, // row 16
        -0x1.236e4716f6c8bp2,
        -0x1.1ff9b6d115f63p-52,
        0x1.921cfe1deb1cbp-108,
        0x1.29a73ee88235fp-164,
        0x1.5ef5de2b0db92p57, // row 17
        0x1.b8e909374b802p2,
        -0x1.b6d115f62e6dep-52,
        -0x1.80f10a71a76b3p-107,
        0x1.cfba208d7d4bbp-162,
        0x1.de2b0db92371dp57, // row 18
        0x1.09374b801924cp2,
        -0x1.15f62e6de301ep-52,
        -0x1.0a71a76b2c609p-107,
        0x1.1046bea5d7689p-161,
        0x1.0db92371d2127p57, // row 19
        -0x1.68ffcdb688afbp1,
        -0x1.736f180f10a72p-55,
        0x1.62534e7dd1047p-109,
        -0x1.0568a25dbd8b3p-163,
        0x1.2371d2126e97p57, // row 20
        0x1.924bba8274648p-2,
        0x1.cfe1deb1cb12ap-56,
        -0x1.63045df7282b4p-110,
        -0x1.44bb7b16638fep-164,
        0x1.d2126e9700325p57, // row 21
        -0x1.a22bec5cdbc6p3,
        -0x1.e214e34ed658cp-52,
        -0x1.177dca0ad144cp-108,
        0x1.213a671c09ad1p-162,
        0x1.ba5c00c925dd4p55, // row 22
        0x1.3a32439fc3bd6p-1,
        0x1.cb129a73ee882p-56,
        0x1.afa975da24275p-111,
        -0x1.8e3f652e8207p-166,
        0x1.00324977504e9p57, // row 23
        -0x1.b78c0788538d4p2,
        0x1.29a73ee88235fp-52,
        0x1.4baed1213a672p-106,
        -0x1.fb29741037d8dp-161,
        0x1.25dd413a3243ap55, // row 24
        -0x1.e214e34ed658cp-4,
        -0x1.177dca0ad144cp-60,
        0x1.213a671c09ad1p-114,
        0x1.f7e413991d63ap-168,
        0x1.504e8c90e7f0fp57, // row 25
        -0x1.4e34ed658c117p0,
        -0x1.f7282b4512edfp-54,
        0x1.d338e04d68bfp-109,
        -0x1.bec66e29c67cbp-164,
        0x1.1921cfe1deb1dp56, // row 26
        -0x1.3b5963045df73p2,
        0x1.f52ebb4484e9ap-52,
        -0x1.c7eca5d040df6p-107,
        -0x1.9b8a719f2b318p-162,
        0x1.cfe1deb1cb12ap56, // row 27
        -0x1.63045df7282b4p2,
        -0x1.44bb7b16638fep-52,
        0x1.ad17df904e647p-106,
        0x1.639835339f49dp-160,
        0x1.deb1cb129a73fp56, // row 28
        -0x1.77dca0ad144bbp0,
        -0x1.ec598e3f652e8p-54,
        -0x1.037d8cdc538dp-109,
        0x1.a99cfa4e422fcp-163,
        0x1.cb129a73ee882p56, // row 29
        0x1.afa975da24275p1,
        -0x1.8e3f652e8207p-54,
        0x1.3991d63983534p-108,
        -0x1.82d8dee81d108p-162,
        0x1.4d39f74411afbp57, // row 30
        -0x1.a28976f62cc72p3,
        0x1.35a2fbf209cc9p-55,
        -0x1.4e33e566305b2p-111,
        0x1.08bf177bf2507p-165,
        0x1.f74411afa975ep57, // row 31
        -0x1.76f62cc71fb29p3,
        -0x1.d040df633714ep-51,
        -0x1.9f2b3182d8defp-106,
        0x1.f8bbdf9283b2p-160,
        0x1.1afa975da2427p53, // row 32
        0x1.338e04d68befdp-1,
        -0x1.f633714e33e56p-55,
        -0x1.8c16c6f740e88p-109,
        -0x1.036be27003b4p-163,
        0x1.a975da24274cep57, // row 33
        0x1.c09ad17df904ep2,
        0x1.91d639835339fp-52,
        0x1.272117e2ef7e5p-106,
        -0x1.7c4e007680022p-160,
        0x1.da24274ce3813p57, // row 34
        0x1.68befc827323bp3,
        -0x1.c67cacc60b638p-52,
        0x1.17e2ef7e4a0ecp-106,
        0x1.ff897ffde0598p-160,
        0x1.3a671c09ad17ep54, // row 35
        -0x1.bec66e29c67cbp-4,
        0x1.9cfa4e422fc5ep-59,
        -0x1.036be27003b4p-115,
        -0x1.0fd33f8086877p-175,
        0x1.c7026b45f7e41p56, // row 36
        0x1.cc8eb1cc1a99dp1,
        -0x1.6c6f740e8840ep-57,
        0x1.41d8ffc4bffefp-111,
        0x1.6603fbcbc462dp-170,
        0x1.35a2fbf209cc9p57, // row 37
        -0x1.4e33e566305b2p1,
        0x1.08bf177bf2507p-53,
        0x1.8ffc4bffef02dp-107,
        -0x1.fc04343b9d298p-162,
        0x1.f7e413991d63ap56, // row 38
        -0x1.f2b3182d8dee8p2,
        -0x1.d1081b5f13802p-54,
        0x1.2fffbc0b301fep-109,
        -0x1.a1dce94beb25cp-165,
        0x1.3991d63983534p52, // row 39
        -0x1.82d8dee81d108p-2,
        -0x1.b5f13801da001p-58,
        0x1.e05980fef2f12p-112,
        -0x1.d297d64b824b2p-166,
        0x1.1d639835339f5p56, // row 40
        -0x1.8dee81d1081b6p2,
        0x1.d8ffc4bffef03p-55,
        -0x1.9fc04343b9d29p-110,
        -0x1.f592e092c9813p-164,
        0x1.cc1a99cfa4e42p57, // row 41
        0x1.7e2ef7e4a0ec8p2,
        -0x1.da00087e99fcp-58,
        -0x1.0d0ee74a5f593p-112,
        0x1.f6d367ecf27cbp-168,
        0x1.339f49c845f8cp56, // row 42
        -0x1.081b5f13801dap2,
        -0x1.0fd33f8086877p-63,
        -0x1.d297d64b824b2p-118,
        -0x1.8130d834f648bp-172,
        0x1.a4e422fc5defdp57, // row 43
        -0x1.af89c00ed0004p3,
        -0x1.fa67f010d0ee7p-52,
        -0x1.297d64b824b26p-106,
        -0x1.30d834f648b0cp-164,
        0x1.17e2ef7e4a0ecp54, // row 44
        0x1.ff897ffde0598p0,
        0x1.fde5e2316b415p-57,
        -0x1.2e092c98130d8p-112,
        -0x1.a7b24585ce04dp-167,
        0x1.77bf250763ff1p55, // row 45
        0x1.7ffde05980fefp0,
        0x1.788c5ad05369p-55,
        -0x1.25930261b069fp-109,
        0x1.b74f463f669e6p-164,
        0x1.c941d8ffc4cp57, // row 46
        -0x1.0fd33f8086877p1,
        -0x1.d297d64b824b2p-54,
        -0x1.8130d834f648bp-108,
        -0x1.738132c3402bap-165,
        0x1.d8ffc4bffef03p57, // row 47
        -0x1.9fc04343b9d29p2,
        -0x1.f592e092c9813p-52,
        -0x1.b069ec9161738p-109,
        -0x1.32c3402ba515bp-165,
        0x1.c4bffef02cc08p57, // row 48
        -0x1.0d0ee74a5f593p0,
        0x1.f6d367ecf27cbp-56,
        0x1.36e9e8c7ecd3dp-113,
        -0x1.00ae9456c229cp-167,
        0x1.fef02cc07f798p57, // row 49
        -0x1.dce94beb25c12p3,
        -0x1.64c0986c1a7b2p-51,
        -0x1.161738132c34p-105,
        -0x1.5d28ad8453814p-160,
        0x1.6603fbcbc462dp54, // row 50
        0x1.a0a6d1f6d367fp0,
        -0x1.86c1a7b24585dp-55,
        0x1.fb34f2ff516bbp-111,
        -0x1.b08a7028341d1p-165,
        0x1.fde5e2316b415p55, // row 51
        -0x1.2e092c98130d8p0,
        -0x1.a7b24585ce04dp-55,
        0x1.3cbfd45aea4f7p-109,
        0x1.63f5f2f8bd9e8p-163,
        0x1.788c5ad05369p57, // row 52
        -0x1.25930261b069fp3,
        0x1.b74f463f669e6p-52,
        -0x1.5d28ad8453814p-112,
        -0x1.a0e84c2f8c608p-168,
        0x1.6b414da3eda6dp55, // row 53
        -0x1.30d834f648b0cp-4,
        0x1.8fd9a797fa8b6p-58,
        -0x1.5b08a7028341dp-113,
        -0x1.30be31821d6b6p-170,
        0x1.4da3eda6cfd9ep55, // row 54
        0x1.3e584dba7a32p1,
        -0x1.32c3402ba515bp-53,
        -0x1.14e050683a131p-110,
        0x1.0739f78a5292fp-164,
        0x1.f6d367ecf27cbp56, // row 55
        0x1.36e9e8c7ecd3dp-1,
        -0x1.00ae9456c229cp-55,
        -0x1.41a0e84c2f8c6p-112,
        -0x1.0eb5ada2b2809p-169,
        0x1.b3f6793e584dcp57, // row 56
        -0x1.61738132c3403p3,
        0x1.16ba93dd63f5fp-51,
        0x1.7c5ecf41ce7dep-106,
        0x1.4a525d4d7f6bfp-161,
        0x1.e4f96136e9e8cp55, // row 57
        0x1.fb34f2ff516bbp1,
        -0x1.b08a7028341d1p-53,
        0x1.9e839cfbc5295p-107,
        -0x1.a2b2809409dc1p-161,
        0x1.6136e9e8c7ecdp55, // row 58
        0x1.e5fea2d7527bbp0,
        -0x1.c0a0d0742617cp-55,
        -0x1.8c10eb5ada2b3p-109,
        0x1.fdafd88fc6ae8p-163,
        0x1.ba7a31fb34f3p57, // row 59
        -0x1.5d28ad8453814p0,
        -0x1.a0e84c2f8c608p-56,
        -0x1.d6b5b45650128p-110,
        -0x1.3b81ca8bdea7fp-166,
        0x1.8fd9a797fa8b6p54, // row 60
        -0x1.5b08a7028341dp-1,
        -0x1.30be31821d6b6p-58,
        0x1.2ea6bfb5fb12p-112,
        -0x1.ca8bdea7f33eep-166,
        0x1.34f2ff516ba94p57, // row 61
        -0x1.14e050683a131p2,
        0x1.0739f78a5292fp-52,
        -0x1.65012813b81cbp-106,
        0x1.d0856033046fcp-160,
        0x1.fea2d7527bac8p56, // row 62
        -0x1.41a0e84c2f8c6p0,
        -0x1.0eb5ada2b2809p-57,
        -0x1.0277039517bd5p-111,
        0x1.98237e3db5d6p-171,
        0x1.6ba93dd63f5f3p57, // row 63
        -0x1.d0985f18c10ebp-1,
        -0x1.6b68aca025027p-55,
        -0x1.c0e545ef53f9ap-109,
        0x1.1bf1edaeafc34p-166,
    };

    private DoubleCircleConstants() {}
}
