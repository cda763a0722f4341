package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import dev.halfulp.internal.ir.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Numbers as text, in any locale's JVM. */
public final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");
    private static final Pattern HEXADECIMAL = Pattern.compile(
            "[+-]?+0x(\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)p[+-]?+\\d++", Pattern.CASE_INSENSITIVE);
    private static final Pattern SPECIAL = Pattern.compile("[+-]?(nan|inf|infinity)", Pattern.CASE_INSENSITIVE);

    /** So many digits make less than 2^53. */
    private static final int SHORT_LENGTH = 15;

    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(SHORT_LENGTH).toArray();

    private Numbers() {}

    /** Whether text is a decimal or hexadecimal float, an infinity or NaN. */
    public static boolean isNumber(String text) {
        return !Double.isNaN(shortDecimal(text))
                || DECIMAL.matcher(text).matches()
                || SPECIAL.matcher(text).matches()
                || HEXADECIMAL.matcher(text).matches();
    }

    /** Rounds text for which {@link #isNumber} holds to a type, once. */
    public static double parse(String text, DType dtype) {
        double quick = shortDecimal(text);
        // Rounding that double again is right, unless it lies halfway between two floats.
        if (!Double.isNaN(quick) && dtype == DType.F64) {
            return quick;
        } else if (!Double.isNaN(quick) && dtype == DType.F32 && !isHalfwayBetweenFloats(quick)) {
            return (float) quick;
        }
        char last = text.charAt(text.length() - 1);
        if (last == 'n' || last == 'N') {
            return Double.NaN;
        } else if (Character.isLetter(last)) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return switch (dtype) {
            case F16 -> parseHalf(text);
            case F32 -> Float.parseFloat(text);
            case F64 -> Double.parseDouble(text);
        };
    }

    /**
     * Clinger's fast path, for a plain decimal of few digits: those digits and their power of ten are exact doubles, so one
     * division rounds correctly. It gives NaN for any other text.
     */
    private static double shortDecimal(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int point = -1;
        long digits = 0;
        if (text.length() - start > SHORT_LENGTH) {
            return Double.NaN;
        }
        for (int i = start; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next >= '0' && next <= '9') {
                digits = digits * 10 + (next - '0');
            } else if (next == '.' && point < 0) {
                point = i;
            } else {
                return Double.NaN;
            }
        }
        if (text.length() - start == (point < 0 ? 0 : 1)) {
            return Double.NaN;
        }
        double value = (double) digits / POWERS_OF_TEN[point < 0 ? 0 : text.length() - 1 - point];
        return start == 1 ? -value : value;
    }

    /** For a double within the range of normal floats, which have 29 bits fewer. */
    private static boolean isHalfwayBetweenFloats(double value) {
        return Long.numberOfTrailingZeros(Double.doubleToRawLongBits(value)) == 28;
    }

    private static double parseHalf(String text) {
        double wide = Double.parseDouble(text);
        boolean tie = wide != 0 && Type.F16.encode(Math.nextUp(wide)) != Type.F16.encode(Math.nextDown(wide));
        if (tie && DECIMAL.matcher(text).matches()) {
            wide += new BigDecimal(text).subtract(new BigDecimal(wide)).signum() * Math.ulp(wide);
        }
        return Type.F16.decode(Type.F16.encode(wide));
    }

    /** The fewest digits that read back as the same value of a type. */
    public static String print(double value, DType dtype) {
        return switch (dtype) {
            case F16 -> printHalf(value);
            case F32 -> Float.toString((float) value);
            case F64 -> Double.toString(value);
        };
    }

    /** The same, but a whole number has no point, and every digit. */
    static String printPlain(double value, DType dtype) {
        return Double.isFinite(value) && value == Math.rint(value)
                ? new BigDecimal(value).toPlainString()
                : print(value, dtype);
    }

    static boolean isTruthValue(String text) {
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    }

    /**
     * Reads a 64-bit integer, which may be written as {@code 3.0} or {@code 1e3}, or as true or false.
     *
     * @throws NumberFormatException if the text is no number
     * @throws ArithmeticException if it is another number
     */
    static long parseWhole(String text) {
        if (isTruthValue(text)) {
            return text.equalsIgnoreCase("true") ? 1 : 0;
        }
        return new BigDecimal(text).longValueExact();
    }

    private static String printHalf(double value) {
        // A whole number is clearer in full: 65504, not 65500.
        for (int digits = 1; Double.isFinite(value) && value != Math.rint(value); digits++) {
            double shorter =
                    new BigDecimal(value).round(new MathContext(digits)).doubleValue();
            if (Type.F16.encode(shorter) == Type.F16.encode(value)) {
                return Double.toString(shorter);
            }
        }
        return Double.toString(value);
    }
}
