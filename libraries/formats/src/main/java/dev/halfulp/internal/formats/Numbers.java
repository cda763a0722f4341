package dev.halfulp.internal.formats;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.halfulp.DType;
import dev.halfulp.internal.ir.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers as text, in any locale's JVM. */
public final class Numbers {
    private static final Pattern SPECIAL = Pattern.compile("[+-]?(nan|inf|infinity)", Pattern.CASE_INSENSITIVE);

    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private Numbers() {}

    /** Whether text is a decimal or hexadecimal float, an infinity or NaN. */
    public static boolean isNumber(String text) {
        return !Double.isNaN(parseDigits(text.toCharArray(), 0, text.length(), DType.F32))
                || SPECIAL.matcher(text).matches();
    }

    /** Rounds text for which {@link #isNumber} holds to a type, once. Any other text gives NaN. */
    public static double parse(String text, DType dtype) {
        double value = parseDigits(text.toCharArray(), 0, text.length(), dtype);
        if (Double.isNaN(value) && SPECIAL.matcher(text).matches() && !text.endsWith("n") && !text.endsWith("N")) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return value;
    }

    /** Rounds a decimal or hexadecimal float to a type, once. Any other text gives NaN, even the name of an infinity. */
    public static double parseDigits(char[] text, int start, int end, DType dtype) {
        // Java's syntax would also take spaces around a number, and the suffixes f and d.
        if (start == end
                || !(isDigitOrPoint(text[start]) || text[start] == '-' || text[start] == '+')
                || !isDigitOrPoint(text[end - 1])) {
            return Double.NaN;
        }
        double plain = dtype == DType.F16 ? Double.NaN : parsePlain(text, start, end);
        if (!Double.isNaN(plain) && (dtype == DType.F64 || !isMidwayBetweenFloats(plain))) {
            return dtype == DType.F64 ? plain : (float) plain;
        }
        try {
            return switch (dtype) {
                case F16 -> parseHalf(new String(text, start, end - start));
                case F32 -> JavaFloatParser.parseFloat(text, start, end - start);
                case F64 -> JavaDoubleParser.parseDouble(text, start, end - start);
            };
        } catch (NumberFormatException _) {
            return Double.NaN;
        }
    }

    /**
     * Clinger's fast path: up to 15 digits and a power of ten are both exact as doubles, so their quotient is correctly rounded. It
     * gives NaN for a number with more digits or an exponent.
     */
    private static double parsePlain(char[] text, int start, int end) {
        boolean negative = text[start] == '-';
        int first = negative ? start + 1 : start;
        if (end - first > POWERS_OF_TEN.length - 1) {
            return Double.NaN;
        }
        long digits = 0;
        int point = end;
        for (int at = first; at < end; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9) {
                digits = 10 * digits + digit;
            } else if (text[at] == '.' && point == end && end - first > 1) {
                point = at;
            } else {
                return Double.NaN;
            }
        }
        double value = (double) digits / POWERS_OF_TEN[Math.max(end - point - 1, 0)];
        return negative ? -value : value;
    }

    /** Only then can rounding a double to a float differ from rounding the number that it was itself rounded from. */
    private static boolean isMidwayBetweenFloats(double normal) {
        return (Double.doubleToRawLongBits(normal) & 0x1fff_ffff) == 0x1000_0000;
    }

    private static boolean isDigitOrPoint(char character) {
        return (character >= '0' && character <= '9') || character == '.';
    }

    private static double parseHalf(String text) {
        double wide = JavaDoubleParser.parseDouble(text);
        boolean tie = wide != 0 && Type.F16.encode(Math.nextUp(wide)) != Type.F16.encode(Math.nextDown(wide));
        if (tie && !text.toLowerCase(Locale.ROOT).contains("x")) {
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
    public static String printPlain(double value, DType dtype) {
        return Double.isFinite(value) && value == Math.rint(value)
                ? new BigDecimal(value).toPlainString()
                : print(value, dtype);
    }

    public static boolean isTruthValue(String text) {
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    }

    /**
     * Reads a 64-bit integer, which may be written as {@code 3.0} or {@code 1e3}, or as true or false.
     *
     * @throws NumberFormatException if the text is no number
     * @throws ArithmeticException if it is another number
     */
    public static long parseWhole(String text) {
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
