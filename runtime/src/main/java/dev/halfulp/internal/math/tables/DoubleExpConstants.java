package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class DoubleExpConstants {
    /** ln(2), in four parts. */
    public static final double[] LN2 = {
        0x1.62e42fefa39efp-1, // row 0
        0x1.abc9e3b39803fp-56,
        0x1.7b57a079a1934p-111,
        -0x1.ace93a4ebe5d1p-165,
    };

    /** 2^(j / 32), in three parts. */
    public static final double[] POWERS = {
        0x1.0p0, // row 0
        0x0.0p0,
        0x0.0p0,
        0x1.059b0d3158574p0, // row 1
        0x1.d73e2a475b465p-55,
        0x1.05ff94f8d257ep-110,
        0x1.0b5586cf9890fp0, // row 2
        0x1.8a62e4adc610bp-54,
        -0x1.67c9bd6ebf74cp-108,
        0x1.11301d0125b51p0, // row 3
        -0x1.6c51039449b3ap-54,
        0x1.9d58b988f562dp-109,
        0x1.172b83c7d517bp0, // row 4
        -0x1.19041b9d78a76p-55,
        0x1.4f2406aa13ffp-109,
        0x1.1d4873168b9aap0, // row 5
        0x1.e016e00a2643cp-54,
        0x1.ea62d0881b918p-110,
        0x1.2387a6e756238p0, // row 6
        0x1.9b07eb6c70573p-54,
        -0x1.4d89f9af532ep-109,
        0x1.29e9df51fdee1p0, // row 7
        0x1.612e8afad1255p-55,
        0x1.de5448560469p-111,
        0x1.306fe0a31b715p0, // row 8
        0x1.6f46ad23182e4p-55,
        0x1.7b7b2f09cd0d9p-110,
        0x1.371a7373aa9cbp0, // row 9
        -0x1.63aeabf42eae2p-54,
        0x1.87e3e12516bfap-108,
        0x1.3dea64c123422p0, // row 10
        0x1.ada0911f09ebcp-55,
        -0x1.808ba68fa8fb7p-109,
        0x1.44e086061892dp0, // row 11
        0x1.89b7a04ef80dp-59,
        -0x1.0ac312de3d922p-114,
        0x1.4bfdad5362a27p0, // row 12
        0x1.d4397afec42e2p-56,
        0x1.c06c7745c2b39p-113,
        0x1.5342b569d4f82p0, // row 13
        -0x1.07abe1db13cadp-55,
        0x1.fa733951f214cp-111,
        0x1.5ab07dd485429p0, // row 14
        0x1.6324c054647adp-54,
        -0x1.744ee506fdafep-109,
        0x1.6247eb03a5585p0, // row 15
        -0x1.383c17e40b497p-54,
        0x1.5d8e757cfb991p-111,
        0x1.6a09e667f3bcdp0, // row 16
        -0x1.bdd3413b26456p-54,
        0x1.57d3e3adec175p-108,
        0x1.71f75e8ec5f74p0, // row 17
        -0x1.16e4786887a99p-55,
        -0x1.269796953a4c3p-109,
        0x1.7a11473eb0187p0, // row 18
        -0x1.41577ee04992fp-55,
        -0x1.4217a932d10d4p-113,
        0x1.82589994cce13p0, // row 19
        -0x1.d4c1dd41532d8p-54,
        0x1.0f6ad65cbbac1p-112,
        0x1.8ace5422aa0dbp0, // row 20
        0x1.6e9f156864b27p-54,
        -0x1.30644a7836333p-110,
        0x1.93737b0cdc5e5p0, // row 21
        -0x1.75fc781b57ebcp-57,
        0x1.697e257ac0db2p-111,
        0x1.9c49182a3f09p0, // row 22
        0x1.c7c46b071f2bep-56,
        0x1.6376b7943085cp-110,
        0x1.a5503b23e255dp0, // row 23
        -0x1.d2f6edb8d41e1p-54,
        -0x1.bfd7adfd63f48p-111,
        0x1.ae89f995ad3adp0, // row 24
        0x1.7a1cd345dcc81p-54,
        0x1.a7fbc3ae675eap-108,
        0x1.b7f76f2fb5e47p0, // row 25
        -0x1.5584f7e54ac3bp-56,
        0x1.aa64481e1ab72p-111,
        0x1.c199bdd85529cp0, // row 26
        0x1.11065895048ddp-55,
        0x1.99e51125928dap-110,
        0x1.cb720dcef9069p0, // row 27
        0x1.503cbd1e949dbp-56,
        0x1.d8765566b032ep-110,
        0x1.d5818dcfba487p0, // row 28
        0x1.2ed02d75b3707p-55,
        -0x1.ab053b05531fcp-111,
        0x1.dfc97337b9b5fp0, // row 29
        -0x1.1a5cd4f184b5cp-54,
        0x1.b7225a944efd6p-108,
        0x1.ea4afa2a490dap0, // row 30
        -0x1.e9c23179c2893p-54,
        -0x1.fc0f242bbf3dep-109,
        0x1.f50765b6e454p0, // row 31
        0x1.9d3e12dd8a18bp-54,
        -0x1.4019bffc80ef3p-110,
    };

    /** The logarithm of each power over its first part. */
    public static final double[] SHORTFALLS = {
        0x0.0p0, // 0
        0x1.cd2523567f613p-55, // 1
        0x1.79aa65d837b6cp-54, // 2
        -0x1.556522a2fbd0ep-54, // 3
        -0x1.01b15eaa59348p-55, // 4
        0x1.aecf73e3a2f5fp-54, // 5
        0x1.68efde3a8a894p-54, // 6
        0x1.2f7e16d09ab31p-55, // 7
        0x1.34d754db0abb6p-55, // 8
        -0x1.24aedcc4b5068p-54, // 9
        0x1.59f48a72a4c6dp-55, // 10
        0x1.363ed60c2ac11p-59, // 11
        0x1.690cebb7aafbp-56, // 12
        -0x1.8dec6bd0f386p-56, // 13
        0x1.063e1e21c5409p-54, // 14
        -0x1.c33c53bef4da8p-55, // 15
        -0x1.3b3efbf5e2229p-54, // 16
        -0x1.81f647e5a3ecfp-56, // 17
        -0x1.b32dcb94da51dp-56, // 18
        -0x1.369b6f13b3734p-54, // 19
        0x1.db72fc1f0eab4p-55, // 20
        -0x1.da9b88b6c1e29p-58, // 21
        0x1.1affc2b91ce27p-56, // 22
        -0x1.1bbd1d3bcbb15p-54, // 23
        0x1.c1a7792cb3387p-55, // 24
        -0x1.8d6f438ad9334p-57, // 25
        0x1.36eae30af0cb3p-56, // 26
        0x1.76b2c6c921968p-57, // 27
        0x1.4a385a63d07a7p-56, // 28
        -0x1.2d52107b43e1fp-55, // 29
        -0x1.ff7128fd391f1p-55, // 30
        0x1.a64a931d185eep-55, // 31
    };

    /** The series of (e^r - 1) / r, in three parts. */
    public static final double[] SERIES = {
        0x1.0p0, // row 0
        0x0.0p0,
        0x0.0p0,
        0x1.0p-1, // row 1
        0x0.0p0,
        0x0.0p0,
        0x1.5555555555555p-3, // row 2
        0x1.5555555555555p-57,
        0x1.5555555555555p-111,
        0x1.5555555555555p-5, // row 3
        0x1.5555555555555p-59,
        0x1.5555555555555p-113,
        0x1.1111111111111p-7, // row 4
        0x1.1111111111111p-63,
        0x1.1111111111111p-119,
        0x1.6c16c16c16c17p-10, // row 5
        -0x1.f49f49f49f49fp-65,
        -0x1.27d27d27d27d2p-119,
        0x1.a01a01a01a01ap-13, // row 6
        0x1.a01a01a01a01ap-73,
        0x1.a01a01a01a01ap-133,
        0x1.a01a01a01a01ap-16, // row 7
        0x1.a01a01a01a01ap-76,
        0x1.a01a01a01a01ap-136,
        0x1.71de3a556c734p-19, // row 8
        -0x1.c154f8ddc6cp-73,
        0x1.71de3a556c734p-127,
        0x1.27e4fb7789f5cp-22, // row 9
        0x1.cbbc05b4fa99ap-76,
        -0x1.c6d278883e8f5p-132,
        0x1.ae64567f544e4p-26, // row 10
        -0x1.c062e06d1f209p-80,
        0x1.c7880adcbc46ep-136,
        0x1.1eed8eff8d898p-29, // row 11
        -0x1.2aec959e14c06p-83,
        0x1.2fb0073dd2d9ep-139,
        0x1.6124613a86d09p-33, // row 12
        0x1.f28e0cc748ebep-87,
        -0x1.7b2c4c8a840bcp-141,
        0x1.93974a8c07c9dp-37, // row 13
        0x1.05d6f8a2efd1fp-92,
        0x1.3aa3346236a5dp-147,
        0x1.ae7f3e733b81fp-41, // row 14
        0x1.1d8656b0ee8cbp-97,
        -0x1.6e142a138f825p-157,
    };

    private DoubleExpConstants() {}
}
