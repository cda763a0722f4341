package dev.halfulp.internal.spi;

/**
 * An int8 copy of the first rows of a scan, from which a device can bound their scores without reading them.
 *
 * <p>It is a series of panels of {@link #PANEL} rows, made of 32-bit words. A panel is a table with a column for each row. Its
 * first {@link #TERMS} lines hold floats, and each further line holds four elements of every row, as bytes with {@link #BIAS}
 * added and the first in the lowest bits. So vector lanes or neighbouring threads take a row each, and never add across rows.
 *
 * @param rows a multiple of {@link #PANEL}, which may be more or fewer than the scan takes
 * @param centre what was subtracted from each row
 * @param backoff lasts as long as the copy, for a device that learns only after a search that too many rows have survived
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Codes(Memory memory, int rows, float[] centre, Backoff backoff) {
    public static final int PANEL = 64;
    public static final int BIAS = 128;

    /** The bias in each byte of a word. */
    public static final int BIASES = 0x80808080;

    /** The largest magnitude of an element. */
    public static final int LEVELS = 127;

    /** The longest row. No integer sum over it overflows. */
    public static final int MAX_STRIDE = 1 << 14;

    /** The indices of a panel's lines of floats: s, b, e and n of the derivation in {@code prefilter.CodedQuery}. */
    public static final int STEP = 0;

    public static final int OFFSET = 1;
    public static final int ERROR = 2;
    public static final int LENGTH = 3;
    public static final int TERMS = 4;

    /** The words of a panel whose rows have some elements. */
    public static int panelWords(int stride) {
        return PANEL * (TERMS + stride / Integer.BYTES);
    }
}
