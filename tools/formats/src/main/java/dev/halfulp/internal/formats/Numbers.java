package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import dev.halfulp.internal.ir.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Pattern;

/** Numbers as text, in any locale's JVM. */
public final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");
    private static final Pattern HEXADECIMAL = Pattern.compile(
            "[+-]?+0x(\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)p[+-]?+\\d++", Pattern.CASE_INSENSITIVE);
    private static final Pattern SPECIAL = Pattern.compile("[+-]?(nan|inf|infinity)", Pattern.CASE_INSENSITIVE);

    private Numbers() {}

    /** Whether text is a decimal or hexadecimal float, an infinity or NaN. */
    public static boolean isNumber(String text) {
        return DECIMAL.matcher(text).matches()
                || SPECIAL.matcher(text).matches()
                || HEXADECIMAL.matcher(text).matches();
    }

    /** Rounds text for which {@link #isNumber} holds to a type, once. */
    public static double parse(String text, DType dtype) {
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
