package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.internal.bridge.Internals;
import java.util.Arrays;

/** Assertions, all of them on bits. */
final class Expect {
    private Expect() {}

    static void that(boolean condition, String claim) {
        if (!condition) {
            throw new AssertionError("expected that " + claim);
        }
    }

    static void same(double expected, double actual, String what) {
        that(
                Double.doubleToRawLongBits(expected) == Double.doubleToRawLongBits(actual),
                what + " is " + expected + ", not " + actual);
    }

    static void same(double[] expected, Buffer actual, String what) {
        same(
                Arrays.stream(expected)
                        .mapToLong(Internals.type(actual.dtype())::encode)
                        .toArray(),
                Buffers.bitsOf(actual),
                what);
    }

    static void same(long[] expected, long[] actual, String what) {
        that(expected.length == actual.length, what + " has " + expected.length + " elements, not " + actual.length);
        int at = Arrays.mismatch(expected, actual);
        if (at >= 0) {
            throw new AssertionError("expected that element " + at + " of " + what + " is 0x"
                    + Long.toHexString(expected[at]) + ", not 0x" + Long.toHexString(actual[at]));
        }
    }

    static void refusal(Class<? extends RuntimeException> kind, String words, Runnable misuse) {
        try {
            misuse.run();
        } catch (RuntimeException e) {
            that(
                    kind.isInstance(e) && e.getMessage().contains(words),
                    e + " is a " + kind.getSimpleName() + " about '" + words + "'");
            return;
        }
        throw new AssertionError("expected a " + kind.getSimpleName() + " about '" + words + "'");
    }
}
