package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;

/** The sum or the maximum of blocks, or of aligned runs of 2^k blocks, as they arrive. A sum is the bits of a double. */
public final class Total {
    private final Summation sum;
    private long largest = Long.MIN_VALUE;

    /** Where the first part with the largest value starts. */
    public long start;

    public Total(Type termType, long parts) {
        sum = termType.isFloat() ? new Summation(parts) : null;
    }

    /** The type in which a block of terms has its total. */
    public static Type typeOf(Type termType) {
        return termType.isFloat() ? Type.F64 : termType;
    }

    public void add(long value, long from) {
        if (sum != null) {
            sum.add(Double.longBitsToDouble(value));
        } else if (value > largest) {
            largest = value;
            start = from;
        }
    }

    public long value() {
        return sum != null ? Double.doubleToRawLongBits(sum.total()) : largest;
    }
}
