package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class ArcConstants {
    /** pi / 2, as leading and trailing parts. */
    public static final double[] HALF_PI = {
        0x1.921fb6p0, // 0
        -0x1.777a5cf72cecep-25, // 1
    };

    /** asin(s) / s in s^2, for s up to 1/2, to 2^-43. */
    public static final double[] ARCSINE = {
        0x1.ffffffffffdf8p-1, // 0
        0x1.55555556e23e1p-3, // 1
        0x1.333331a3b6c57p-4, // 2
        0x1.6db7771181946p-5, // 3
        0x1.f1a86fa1ba0cp-6, // 4
        0x1.70454181ed643p-6, // 5
        0x1.0d5a16df5d5f7p-6, // 6
        0x1.33811152174a3p-6, // 7
        -0x1.9ad36bd536f23p-9, // 8
        0x1.07b68ec5a91dp-5, // 9
    };

    /** The same to 2^-66, as leading and trailing parts. */
    public static final double[] PRECISE_ARCSINE = {
        0x1.0p0, // 0
        -0x1.2dce7b2e1c4a8p-68, // 1
        0x1.5555555555556p-3, // 2
        -0x1.81c68d01a19a6p-57, // 3
        0x1.3333333333271p-4, // 4
        0x1.debade9f94a09p-59, // 5
        0x1.6db6db6dc3606p-5, // 6
        0x1.4585c1403c864p-59, // 7
        0x1.f1c71c6afe73ap-6, // 8
        -0x1.2f3b270b1cf1ep-61, // 9
        0x1.6e8ba404db737p-6, // 10
        0x1.c645fa4443e5fp-61, // 11
        0x1.1c4ea67864eefp-6, // 12
        -0x1.15dc6a35d229fp-61, // 13
        0x1.c99e190e5789fp-7, // 14
        0x1.4a1c5a5645f98p-63, // 15
        0x1.7a4b10480bdd9p-7, // 16
        -0x1.4136d474551bbp-61, // 17
        0x1.422acb63e8cecp-7, // 18
        0x1.bd314d68a7fcdp-61, // 19
        0x1.02a0c44abc0e1p-7, // 20
        0x1.703924025c52bp-61, // 21
        0x1.438cf8b7cbe68p-7, // 22
        0x1.be12e0dfe2f8ap-61, // 23
        -0x1.821c1a599a774p-9, // 24
        0x1.b3633b8501397p-68, // 25
        0x1.e07111e6c4d21p-6, // 26
        -0x1.ee0897af1ca2fp-62, // 27
        -0x1.07c12752f8a57p-5, // 28
        -0x1.556764802ea82p-59, // 29
        0x1.1ffdb74e034e6p-5, // 30
        -0x1.71c8132122becp-59, // 31
    };

    /** What is added to x before its row is read from the bits. */
    public static final double ROW_OFFSET = 0x1.0p0;

    /** The lowest of those bits. */
    public static final int ROW_SHIFT = 0x13;

    /** What is to be added to the slope of every row. */
    public static final double SLOPE_EXCESS = 0x0.0p0;

    /** For each row, a centre c and a polynomial of degree 6 in x - c. */
    public static final double[] PIECES = {
        0x0.0p0, // row 0
        0x0.0p0,
        0x1.0p0,
        0x1.24edd2p-30,
        0x1.555534p-3,
        0x1.331cd2p-16,
        0x1.30cfbp-4,
        0x1.12e85p-7,
        0x1.61b62ap-4, // row 1
        0x1.622716p-4,
        0x1.00f5bcp0,
        0x1.65b492p-5,
        0x1.60f7c2p-3,
        0x1.11ad98p-5,
        0x1.50d6c2p-4,
        0x1.f1f274p-6,
        0x1.429ecep-3, // row 2
        0x1.43f844p-3,
        0x1.033c9cp0,
        0x1.4f035p-4,
        0x1.7d80ep-3,
        0x1.0c8e46p-4,
        0x1.9d19cep-4,
        0x1.04786p-4,
        0x1.a1a26ap-3, // row 3
        0x1.a495a2p-3,
        0x1.057eacp0,
        0x1.bd1bb6p-4,
        0x1.9b240ap-3,
        0x1.7577bep-4,
        0x1.f1cfb6p-4,
        0x1.885632p-4,
        0x1.10bb0ep-2, // row 4
        0x1.141006p-2,
        0x1.0997e6p0,
        0x1.308e14p-3,
        0x1.d4788p-3,
        0x1.151c0ap-3,
        0x1.52a39cp-3,
        0x1.44ab6ep-3,
        0x1.5e66dap-2, // row 5
        0x1.65a0bp-2,
        0x1.107286p0,
        0x1.a65fp-3,
        0x1.1f91cp-2,
        0x1.b6163ap-3,
        0x1.09eb78p-2,
        0x1.23832cp-2,
        0x1.abac9ap-2, // row 6
        0x1.b932dcp-2,
        0x1.19bffp0,
        0x1.1d124ep-2,
        0x1.73bc68p-2,
        0x1.5e3bd4p-2,
        0x1.c3c5eep-2,
        0x1.0af1f2p-1,
        0x1.e831f2p-2, // row 7
        0x1.fce25ap-2,
        0x1.233a4ap0,
        0x1.675ea8p-2,
        0x1.d8fd7p-2,
        0x1.03ef18p-1,
        0x1.6a81c6p-1,
        0x1.ddbeap-1,
    };

    /** What is added to a slope before its row is read from the bits. */
    public static final double DIRECTION_OFFSET = 0x1.0ffffep0;

    /** The lowest of those bits. */
    public static final int DIRECTION_SHIFT = 0x14;

    /** The least slope in the last row. */
    public static final double LAST_DIRECTION = 0x1.bep3;

    /** For each row, a direction's x and y, and its angle in two parts. */
    public static final double[] DIRECTIONS = {
        0x1.0p0, // row 0
        0x1.1p0,
        0x1.a1a26p-1,
        -0x1.a6fb6p-26,
        0x1.0p0, // row 1
        0x1.5p0,
        0x1.d6e57cp-1,
        0x1.e9e15ap-26,
        0x1.0p0, // row 2
        0x1.9p0,
        0x1.006132p0,
        0x1.c69ac2p-25,
        0x1.0p0, // row 3
        0x1.dp0,
        0x1.110ebp0,
        0x1.fce7dap-30,
        0x1.0p0, // row 4
        0x1.08p1,
        0x1.1e8d48p0,
        -0x1.874546p-25,
        0x1.0p0, // row 5
        0x1.28p1,
        0x1.29a34p0,
        -0x1.a10906p-26,
        0x1.0p0, // row 6
        0x1.48p1,
        0x1.32dfep0,
        0x1.c11c22p-28,
        0x1.0p0, // row 7
        0x1.68p1,
        0x1.3aab98p0,
        0x1.907c9ap-26,
        0x1.0p0, // row 8
        0x1.98p1,
        0x1.444cb4p0,
        -0x1.4143fap-27,
        0x1.0p0, // row 9
        0x1.d8p1,
        0x1.4e54a4p0,
        -0x1.1c64c2p-26,
        0x1.0p0, // row 10
        0x1.0cp2,
        0x1.561d0ap0,
        0x1.aeb70ap-25,
        0x1.0p0, // row 11
        0x1.2cp2,
        0x1.5c512ep0,
        0x1.38b774p-25,
        0x1.0p0, // row 12
        0x1.4cp2,
        0x1.615f5ap0,
        0x1.9c6602p-27,
        0x1.0p0, // row 13
        0x1.6cp2,
        0x1.65917ap0,
        0x1.5e3954p-25,
        0x1.0p0, // row 14
        0x1.8cp2,
        0x1.691ad4p0,
        0x1.dde256p-26,
        0x1.0p0, // row 15
        0x1.acp2,
        0x1.6c2002p0,
        0x1.2586ep-26,
        0x1.0p0, // row 16
        0x1.dcp2,
        0x1.6fe8acp0,
        0x1.49fe58p-25,
        0x1.0p0, // row 17
        0x1.0ep3,
        0x1.73ec8ap0,
        0x1.ea248ap-25,
        0x1.0p0, // row 18
        0x1.2ep3,
        0x1.77195p0,
        -0x1.2a5acp-26,
        0x1.0p0, // row 19
        0x1.4ep3,
        0x1.79abeap0,
        0x1.4c741ep-25,
        0x1.0p0, // row 20
        0x1.6ep3,
        0x1.7bcc52p0,
        -0x1.f71f96p-26,
        0x1.0p0, // row 21
        0x1.8ep3,
        0x1.7d95cap0,
        0x1.b2c1fp-25,
        0x1.0p0, // row 22
        0x1.aep3,
        0x1.7f1b96p0,
        -0x1.07040cp-25,
        0x0.0p0, // row 23
        0x1.0p0,
        0x1.921fb6p0,
        -0x1.777a5cp-25,
        0x1.0p0, // row 24
        0x0.0p0,
        0x0.0p0,
        0x0.0p0,
        0x1.0p0, // row 25
        0x1.0p-3,
        0x1.fd5baap-4,
        -0x1.54f424p-30,
        0x1.0p0, // row 26
        0x1.0p-2,
        0x1.f5b76p-3,
        -0x1.b4dfc8p-29,
        0x1.0p0, // row 27
        0x1.8p-2,
        0x1.6f6194p-2,
        0x1.e4defp-30,
        0x1.0p0, // row 28
        0x1.0p-1,
        0x1.dac67p-2,
        0x1.586ed4p-28,
        0x1.0p0, // row 29
        0x1.4p-1,
        0x1.1e00bap-1,
        0x1.7bdfd6p-26,
        0x1.0p0, // row 30
        0x1.8p-1,
        0x1.4978fap-1,
        0x1.934f7p-28,
        0x1.0p0, // row 31
        0x1.cp-1,
        0x1.700a7cp-1,
        0x1.5e118cp-27,
    };

    /** (atan(t) - t) / t^3 in t^2, for the tangent t of any angle within a row. */
    public static final double[] ARCTANGENT = {
        -0x1.555556p-2, // 0
        0x1.99a026p-3, // 1
        -0x1.2841fp-3, // 2
    };

    private ArcConstants() {}
}
