package dev.halfulp.internal.math.tables;

/** Written by {@code scripts/generate-constants}. Change the generator, not this file. */
@SuppressWarnings("MutablePublicArray") // Only the math library can see them.
public final class RootConstants {
    /** What a share of the bits of x is taken from. */
    public static final int SQUARE_GUESS = 0x5f400000;

    /** The middle of the range of x g^2. */
    public static final double SQUARE_CENTRE = 0x1.17b42p0;

    /** The power -1/2 of that product, in its distance from the middle, to 2^-22. */
    public static final double[] SQUARE_CORRECTION = {
        0x1.e9d33p-1, // 0
        -0x1.c04f9cp-2, // 1
        0x1.33bcb6p-2, // 2
        -0x1.d8c2eap-3, // 3
        0x1.7b3b66p-3, // 4
    };

    /** What a share of the bits of x is taken from. */
    public static final int CUBE_GUESS = 0x54aa9580;

    /** The middle of the range of x g^3. */
    public static final double CUBE_CENTRE = 0x1.22eeep0;

    /** The power -1/3 of that product, in its distance from the middle, to 2^-22. */
    public static final double[] CUBE_CORRECTION = {
        0x1.eaa0bep-1, // 0
        -0x1.1fcdd2p-2, // 1
        0x1.51a51ap-3, // 2
        -0x1.d45cfep-4, // 3
        0x1.5959bp-4, // 4
    };

    private RootConstants() {}
}
