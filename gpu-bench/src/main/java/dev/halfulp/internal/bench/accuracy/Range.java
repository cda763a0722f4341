package dev.halfulp.internal.bench.accuracy;

import java.util.List;
import java.util.Map;

/**
 * A run of floats in ascending order, where -0 comes before +0.
 *
 * @param first the {@link #rank} of the least
 */
public record Range(String title, int first, long size) {
    /** With both signs, and the zeros. */
    private static final Range SUBNORMAL =
            between("subnormal", -Math.nextDown(Float.MIN_NORMAL), Math.nextDown(Float.MIN_NORMAL));

    static final Range AROUND_ONE = between("around one", (float) (1 / Math.E), Math.nextDown((float) Math.E));

    /** Every bit pattern. */
    private static final Range FULL = new Range("full range", 0, 1L << 32);

    public static final List<Range> DEFAULTS = List.of(SUBNORMAL, AROUND_ONE, FULL);

    private static final Map<String, Range> NAMED =
            Map.of("subnormal", SUBNORMAL, "around-one", AROUND_ONE, "full", FULL);

    /** Reads a name, or {@code LOW:HIGH} for the floats nearest those numbers and all between. */
    public static Range parse(String text) {
        if (NAMED.containsKey(text)) {
            return NAMED.get(text);
        }
        String[] ends = text.split("[:,]", -1);
        if (ends.length != 2 || !(end(ends[0]) <= end(ends[1]))) {
            throw new IllegalArgumentException(
                    "--range takes subnormal, around-one, full, or LOW:HIGH with LOW at most HIGH, not '" + text + "'");
        }
        return between(ends[0].strip() + " to " + ends[1].strip(), end(ends[0]), end(ends[1]));
    }

    /** NaN stands for what is no number. */
    private static float end(String text) {
        try {
            return Float.parseFloat(text.replaceFirst("(?i)inf(inity)?", "Infinity"));
        } catch (NumberFormatException _) {
            return Float.NaN;
        }
    }

    private static Range between(String title, float low, float high) {
        int first = rank(Float.floatToRawIntBits(Math.min(low, high)));
        return new Range(title, first, 1L + rank(Float.floatToRawIntBits(Math.max(low, high))) - first);
    }

    /** Turns a float's bits into an integer of the same order, and back. */
    private static int rank(int bits) {
        return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
    }

    float get(long index) {
        return Float.intBitsToFloat(rank(first + (int) index));
    }
}
