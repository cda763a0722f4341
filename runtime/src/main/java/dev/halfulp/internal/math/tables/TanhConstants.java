package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class TanhConstants {
    /** Past this the f32 result is 1. */
    public static final double SATURATION = 0x1.22p3;

    /** What is added to x before its row is read from the bits. */
    public static final double ROW_OFFSET = 0x1.4p-1;

    /** The lowest of those bits. */
    public static final int ROW_SHIFT = 0x14;

    /** What is to be added to the slope of every row. */
    public static final double SLOPE_EXCESS = 0x0.0p0;

    /** For each row, a centre c and a polynomial of degree 6 in x - c. */
    public static final double[] PIECES = {
        0x1.7fe25cp0, // row 0
        0x1.cf64ep-1,
        0x1.7263ecp-3,
        -0x1.4f3a56p-3,
        0x1.67e1d2p-4,
        -0x1.98e9a4p-6,
        -0x1.6b124ap-9,
        0x1.d1981ap-8,
        0x1.c05f8ep0, // row 1
        0x1.e211b2p-1,
        0x1.d0e572p-4,
        -0x1.b5b81p-4,
        0x1.012a8p-4,
        -0x1.80ebc2p-6,
        0x1.e0f8bp-9,
        0x1.0a5714p-9,
        0x1.0215eap1, // row 2
        0x1.ee299p-1,
        0x1.186e46p-4,
        -0x1.0ea928p-4,
        0x1.4f824ap-5,
        -0x1.1ec7dep-6,
        0x1.3760dep-8,
        -0x1.288a1ap-13,
        0x1.21307ap1, // row 3
        0x1.f4f44cp-1,
        0x1.5da67p-5,
        -0x1.561b5ep-5,
        0x1.b45a52p-6,
        -0x1.8dbe4ap-7,
        0x1.029056p-8,
        -0x1.7e346p-11,
        0x1.3fbcap1, // row 4
        0x1.f91e54p-1,
        0x1.b5755p-6,
        -0x1.af941ep-6,
        0x1.17f55ep-6,
        -0x1.08ad9cp-7,
        0x1.77defp-9,
        -0x1.75aceap-11,
        0x1.61fb24p1, // row 5
        0x1.fbf56ep-1,
        0x1.019f3p-6,
        -0x1.ff2d42p-7,
        0x1.4f64d4p-7,
        -0x1.44b1bep-8,
        0x1.e6468ep-10,
        -0x1.1ed0c4p-11,
        0x1.8015e2p1, // row 6
        0x1.fd78aep-1,
        0x1.42dc66p-7,
        -0x1.414434p-7,
        0x1.a81e5p-8,
        -0x1.9fb344p-9,
        0x1.3fae22p-10,
        -0x1.84de2cp-12,
        0x1.a0499p1, // row 7
        0x1.fe783cp-1,
        0x1.872e1ep-8,
        -0x1.8602ccp-8,
        0x1.02738ep-8,
        -0x1.feb44cp-10,
        0x1.8f68d2p-11,
        -0x1.fa669p-13,
        0x1.d09e26p1, // row 8
        0x1.ff47cp-1,
        0x1.703db2p-9,
        -0x1.6fb93ap-9,
        0x1.e8e6e2p-10,
        -0x1.e61b02p-11,
        0x1.83b2f6p-12,
        -0x1.fdd91cp-14,
        0x1.089cc8p2, // row 9
        0x1.ffbcd4p-1,
        0x1.0c9e6p-10,
        -0x1.0c7b32p-10,
        0x1.659844p-11,
        -0x1.64cc3ep-12,
        0x1.1ebeep-13,
        -0x1.828d4ep-15,
        0x1.27bad6p2, // row 10
        0x1.ffe698p-1,
        0x1.9675eap-12,
        -0x1.9661bcp-12,
        0x1.0ece56p-12,
        -0x1.0e9c9ep-13,
        0x1.b41554p-15,
        -0x1.1fa20ep-16,
        0x1.478714p2, // row 11
        0x1.fff698p-1,
        0x1.2cfd3cp-13,
        -0x1.2cf7acp-13,
        0x1.9137aep-14,
        -0x1.9126c8p-15,
        0x1.4383e2p-16,
        -0x1.a8a58p-18,
        0x1.680864p2, // row 12
        0x1.fffc98p-1,
        0x1.b3fe8ep-15,
        -0x1.b3fbaep-15,
        0x1.22a10ep-15,
        -0x1.229794p-16,
        0x1.d5001p-18,
        -0x1.3915aap-19,
        0x1.87e9a4p2, // row 13
        0x1.fffebep-1,
        0x1.41ff96p-16,
        -0x1.41feccp-16,
        0x1.ad4d6ap-17,
        -0x1.ad4b48p-18,
        0x1.5a75bap-19,
        -0x1.cca1b4p-21,
        0x1.a80954p2, // row 14
        0x1.ffff8ap-1,
        0x1.d7fffcp-18,
        -0x1.d7ff96p-18,
        0x1.3aa6bap-18,
        -0x1.3aa3e2p-19,
        0x1.fbe778p-21,
        -0x1.5321fap-22,
        0x1.c79ac2p2, // row 15
        0x1.ffffd4p-1,
        0x1.5fff8p-19,
        -0x1.5fff5ap-19,
        0x1.d54fa6p-20,
        -0x1.d55ae8p-21,
        0x1.7ac35cp-22,
        -0x1.f30832p-24,
        0x1.f7042ap2, // row 16
        0x1.fffff6p-1,
        0x1.3ffe9cp-21,
        -0x1.3ffep-21,
        0x1.aa6614p-22,
        -0x1.aac916p-23,
        0x1.6170f4p-24,
        -0x1.ca1c3ap-26,
        0x1.1542c4p3, // row 17
        0x1.fffffep-1,
        0x1.fff02cp-24,
        -0x1.ffee9cp-24,
        0x1.5543dcp-24,
        -0x1.55c812p-25,
        0x1.146468p-26,
        -0x1.4cce8ep-28,
        0x0.0p0, // row 18
        0x0.0p0,
        0x1.0p0,
        -0x1.58748cp-30,
        -0x1.555542p-2,
        -0x1.6490e2p-16,
        0x1.1276b4p-3,
        -0x1.45a08ap-7,
        0x1.8c3b3ap-4, // row 19
        0x1.8bp-4,
        0x1.fb3d0ep-1,
        -0x1.87539ap-4,
        -0x1.48b97cp-2,
        0x1.013a76p-4,
        0x1.f78694p-4,
        -0x1.02b418p-5,
        0x1.3b8016p-3, // row 20
        0x1.390728p-3,
        0x1.f409ecp-1,
        -0x1.31b70ep-3,
        -0x1.35fedcp-2,
        0x1.8956bap-4,
        0x1.b9e882p-4,
        -0x1.ad45bap-5,
        0x1.b8f7fep-3, // row 21
        0x1.b24734p-3,
        0x1.e8fa54p-1,
        -0x1.9ec032p-3,
        -0x1.1a02e6p-2,
        0x1.01dee8p-3,
        0x1.619a32p-4,
        -0x1.23c5cep-4,
        0x1.11ef7ap-2, // row 22
        0x1.0b9524p-2,
        0x1.dd09f2p-1,
        -0x1.f29f4ap-3,
        -0x1.f9c19p-3,
        0x1.2a666cp-3,
        0x1.07c99cp-4,
        -0x1.113fc4p-4,
        0x1.51756ap-2, // row 23
        0x1.45c02cp-2,
        0x1.cc2fdp-1,
        -0x1.24c914p-2,
        -0x1.ab4d6cp-3,
        0x1.4b3724p-3,
        0x1.2a1472p-5,
        -0x1.cbf3eep-5,
        0x1.c02c54p-2, // row 24
        0x1.a5977p-2,
        0x1.a93692p-1,
        -0x1.5e2124p-2,
        -0x1.16a5bp-3,
        0x1.5c25e4p-3,
        -0x1.8d27dp-8,
        -0x1.fd2c7ap-5,
        0x1.1ff862p-1, // row 25
        0x1.0502ccp-1,
        0x1.7af0a6p-1,
        -0x1.825b7ep-2,
        -0x1.bd55c2p-5,
        0x1.3a58a6p-3,
        -0x1.649148p-5,
        -0x1.3cf266p-5,
        0x1.5fe81ep-1, // row 26
        0x1.31487cp-1,
        0x1.49f91ap-1,
        -0x1.897f36p-2,
        0x1.d49124p-7,
        0x1.e9be82p-4,
        -0x1.f88484p-5,
        -0x1.83693ep-7,
        0x1.996668p-1, // row 27
        0x1.53ep-1,
        0x1.1e627ep-1,
        -0x1.7c3702p-2,
        0x1.ebc372p-5,
        0x1.57aea2p-4,
        -0x1.02f662p-4,
        0x1.0588fap-7,
        0x1.e5173cp-1, // row 28
        0x1.7a2cd2p-1,
        0x1.d1579cp-2,
        -0x1.57b66ap-2,
        0x1.8b0a3cp-4,
        0x1.4cf67ap-5,
        -0x1.aa7ceap-5,
        0x1.211e46p-6,
        0x1.16b7bcp0, // row 29
        0x1.97c42p-1,
        0x1.767eccp-2,
        -0x1.2a414p-2,
        0x1.c2d098p-4,
        0x1.3561a8p-7,
        -0x1.261baap-5,
        0x1.47d046p-6,
        0x1.37498p0, // row 30
        0x1.ad4aap-1,
        0x1.301ccep-2,
        -0x1.fdf8ecp-3,
        0x1.c1b3p-4,
        -0x1.288916p-7,
        -0x1.6e0fcep-6,
        0x1.190b5ep-6,
        0x1.53c734p0, // row 31
        0x1.bcb636p-1,
        0x1.f6eee6p-3,
        -0x1.b4d628p-3,
        0x1.a79068p-4,
        -0x1.32ac06p-6,
        -0x1.a1dbe8p-7,
        0x1.a42a52p-7,
    };

    private TanhConstants() {}
}
