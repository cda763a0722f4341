package dev.halfulp.internal.text.tokenizer;

import java.util.Arrays;

/** A hash table from pairs of ints to ints, none of them negative, with linear probing. */
final class PairTable {
    static final int ABSENT = -1;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** Each key is followed by its value, so that a look-up reads one cache line. */
    private long[] slots = empty(32);

    private int size;

    private static long[] empty(int length) {
        var slots = new long[length];
        Arrays.fill(slots, ABSENT);
        return slots;
    }

    int get(int first, int second) {
        return (int) slots[find((long) first << 32 | second) + 1];
    }

    void put(int first, int second, int value) {
        if (4 * ++size > slots.length) {
            long[] old = slots;
            slots = empty(2 * old.length);
            for (int at = 0; at < old.length; at += 2) {
                if (old[at] != ABSENT) {
                    store(old[at], old[at + 1]);
                }
            }
        }
        store((long) first << 32 | second, value);
    }

    private void store(long key, long value) {
        int at = find(key);
        slots[at] = key;
        slots[at + 1] = value;
    }

    private int find(long key) {
        int mask = slots.length - 2;
        int at = (int) ((key * GOLDEN_RATIO) >>> (32 + Integer.numberOfLeadingZeros(mask))) & mask;
        while (slots[at] != key && slots[at] != ABSENT) {
            at = (at + 2) & mask;
        }
        return at;
    }
}
