package dev.halfulp.internal.cpu.codegen;

import java.util.Arrays;

/** A run of bytes that grows at its end. Numbers are little-endian. */
public final class Section {
    private byte[] bytes = new byte[4096];
    private int length;

    /** Where it lies in the finished code. */
    int start;

    int length() {
        return length;
    }

    public void add(int value) {
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * length);
        }
        bytes[length++] = (byte) value;
    }

    public void add(long value, int count) {
        for (int k = 0; k < count; k++) {
            add((int) (value >> (8 * k)));
        }
    }

    int getInt(int offset) {
        int value = 0;
        for (int k = 0; k < Integer.BYTES; k++) {
            value |= (bytes[offset + k] & 0xff) << (8 * k);
        }
        return value;
    }

    void setInt(int offset, int value) {
        for (int k = 0; k < Integer.BYTES; k++) {
            bytes[offset + k] = (byte) (value >> (8 * k));
        }
    }

    void copyTo(byte[] code) {
        System.arraycopy(bytes, 0, code, start, length);
    }
}
