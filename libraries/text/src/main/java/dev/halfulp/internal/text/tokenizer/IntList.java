package dev.halfulp.internal.text.tokenizer;

import java.util.Arrays;

/** A list of ints that grows. */
final class IntList {
    private int[] values = new int[32];
    private int size;

    int size() {
        return size;
    }

    void add(int value) {
        reserve(1);
        values[size++] = value;
    }

    void addAll(int[] more) {
        reserve(more.length);
        System.arraycopy(more, 0, values, size, more.length);
        size += more.length;
    }

    private void reserve(int more) {
        if (more > values.length - size) {
            values = Arrays.copyOf(values, Math.max(size + more, size + size / 2));
        }
    }

    void truncate(int newSize) {
        size = newSize;
    }

    int[] copyFrom(int start) {
        return Arrays.copyOfRange(values, start, size);
    }
}
