package dev.halfulp.internal.bench.accuracy;

/** A set of floats, numbered from 0. */
enum Range {
    /** With both signs, and the zeros. */
    SUBNORMAL("subnormal", 1L << 24),
    /** From 1/e to e. */
    AROUND_ONE("around one", Float.floatToRawIntBits((float) Math.E) - Float.floatToRawIntBits((float) (1 / Math.E))),
    /** Every bit pattern. */
    FULL("full range", 1L << 32);

    final String title;
    final long size;

    Range(String title, long size) {
        this.title = title;
        this.size = size;
    }

    float get(long index) {
        return Float.intBitsToFloat(
                switch (this) {
                    case SUBNORMAL -> (int) (index >> 1) | (int) (index << 31);
                    case AROUND_ONE -> Float.floatToRawIntBits((float) (1 / Math.E)) + (int) index;
                    case FULL -> (int) index;
                });
    }
}
