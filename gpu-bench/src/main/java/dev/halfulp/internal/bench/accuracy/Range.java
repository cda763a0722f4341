package dev.halfulp.internal.bench.accuracy;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Numbers;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A run of floats or doubles in ascending order, where -0 comes before +0. Its ends are integers of the same order. */
public record Range(String title, DType dtype, long first, long last) {
    private static final String AROUND_ONE = "around one";

    /** The ranges that are measured if none is named. */
    public static List<Range> defaults(DType dtype) {
        return Stream.of("subnormal", "around-one", "full")
                .map(name -> parse(name, dtype))
                .toList();
    }

    /** Reads a name, or {@code LOW:HIGH} for the values nearest those numbers and all between. */
    public static Range parse(String text, DType dtype) {
        boolean wide = dtype == DType.F64;
        double subnormal = wide ? Math.nextDown(Double.MIN_NORMAL) : Math.nextDown(Float.MIN_NORMAL);
        return switch (text) {
            case "subnormal" -> between(text, dtype, -subnormal, subnormal);
            case "around-one" -> between(AROUND_ONE, dtype, 1 / Math.E, wide ? Math.E : Math.nextDown((float) Math.E));
            case "full" ->
                new Range(
                        "full range",
                        dtype,
                        wide ? Long.MIN_VALUE : Integer.MIN_VALUE,
                        wide ? Long.MAX_VALUE : Integer.MAX_VALUE);
            default -> {
                String[] ends = text.split("[:,]", -1);
                if (ends.length != 2 || !(end(ends[0], dtype) <= end(ends[1], dtype))) {
                    throw new IllegalArgumentException(
                            "--range takes subnormal, around-one, full, or LOW:HIGH with LOW at most HIGH, not '" + text
                                    + "'");
                }
                yield between(
                        ends[0].strip() + " to " + ends[1].strip(), dtype, end(ends[0], dtype), end(ends[1], dtype));
            }
        };
    }

    /** Parses one end of a range. Text that is not a number gives NaN. */
    private static double end(String text, DType dtype) {
        return Numbers.parse(text.strip(), dtype);
    }

    private static Range between(String title, DType dtype, double low, double high) {
        return new Range(title, dtype, rankOf(Math.min(low, high), dtype), rankOf(Math.max(low, high), dtype));
    }

    private static long rankOf(double value, DType dtype) {
        return rank(
                dtype == DType.F64 ? Double.doubleToRawLongBits(value) : Float.floatToRawIntBits((float) value), dtype);
    }

    /** Turns a value's bits, with their sign extended, into an integer of the same order, and back. */
    private static long rank(long bits, DType dtype) {
        return bits < 0 ? bits ^ (dtype == DType.F64 ? Long.MAX_VALUE : Integer.MAX_VALUE) : bits;
    }

    boolean isAroundOne() {
        return title.equals(AROUND_ONE);
    }

    /** The number of its values, or a limit if that is less. */
    long count(long limit) {
        return Long.compareUnsigned(last - first, limit) < 0 ? last - first + 1 : limit;
    }

    /** The bits of a value from one of a number of equal parts. With as many parts as values, it is each in turn. */
    long draw(long part, long parts, RandomGenerator random) {
        long span = last - first;
        long size = Long.divideUnsigned(span - (parts - 1), parts) + 1;
        long longer = span - (size * parts - 1);
        long start = first + part * size + Math.min(part, longer);
        long length = size + (part < longer ? 1 : 0);
        return rank(length == 1 ? start : start + random.nextLong(length), dtype);
    }
}
