package dev.halfulp.internal.formats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.halfulp.DType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class NumbersTest {
    @Test
    void decimalsRoundAsTheJdkRoundsThem() {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 20_000; round++) {
            // Halfway between two floats, cut short: the cases that a second rounding could get wrong.
            float below = Math.scalb(random.nextFloat(), random.nextInt(-149, 128));
            var halfway = new BigDecimal(((double) below + Math.nextUp(below)) / (round % 2 == 0 ? -2 : 2));
            String text = halfway.round(new MathContext(random.nextInt(30))).toString();
            assertEquals(Float.parseFloat(text), Numbers.parse(text, DType.F32), text);
            assertEquals(Double.parseDouble(text), Numbers.parse(text, DType.F64), text);
        }
    }

    @Test
    void theSyntaxIsThatOfC() {
        var random = new SplittableRandom(2);
        var syntax = Pattern.compile("(?i)[+-]?((\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?"
                + "|0x(\\p{XDigit}+\\.?\\p{XDigit}*|\\.\\p{XDigit}+)p[+-]?\\d+)");
        String alphabet = "0001199..eE+-xpfd _,\u0663";
        for (int round = 0; round < 20_000; round++) {
            var letters = new StringBuilder(round % 4 == 0 ? "0x" : "");
            random.ints(random.nextInt(8), 0, alphabet.length()).forEach(k -> letters.append(alphabet.charAt(k)));
            String text = letters.toString();
            boolean valid = syntax.matcher(text).matches();
            assertEquals(valid, Numbers.isNumber(text), text);
            assertEquals(valid ? Float.parseFloat(text) : Double.NaN, Numbers.parse(text, DType.F32), text);
            assertEquals(valid ? Double.parseDouble(text) : Double.NaN, Numbers.parse(text, DType.F64), text);
        }
        assertEquals(Double.NEGATIVE_INFINITY, Numbers.parse("-Inf", DType.F16));
        assertEquals(1, Numbers.parse("0x1.002p0", DType.F16));
    }

    @Test
    void textRoundsOnce() {
        assertEquals(1 + 0x1p-23, Numbers.parse("1.00000005960464477539062500001", DType.F32));
        assertEquals(1 + 0x1p-10, Numbers.parse("1.00048828125000000000000001", DType.F16));
        assertEquals(1, Numbers.parse("1.00048828125", DType.F16));
        assertEquals(65504, Numbers.parse("65519.9999999999999999", DType.F16));
    }

    @Test
    void everyHalfReadsBack() {
        for (int bits = 0; bits < 1 << 16; bits++) {
            double value = Float.float16ToFloat((short) bits);
            assertEquals(value, Numbers.parse(Numbers.print(value, DType.F16), DType.F16));
        }
        assertEquals("0.1", Numbers.print(Numbers.parse("0.1", DType.F16), DType.F16));
    }

    /** Most of these lie at or next to the midpoint of two floats, where rounding twice goes wrong. */
    @Test
    void shortDecimalsAreRoundedOnce() {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 50_000; round++) {
            float near = Math.scalb(random.nextFloat(-2, 2), random.nextInt(-12, 40));
            String text = new BigDecimal(near + Math.ulp(near) / 2.0)
                    .round(new MathContext(random.nextInt(6, 17)))
                    .toPlainString();
            assertEquals(Float.parseFloat(text), Numbers.parse(text, DType.F32), text);
            assertEquals(Double.parseDouble(text), Numbers.parse(text, DType.F64), text);
        }
        assertEquals(-0.0, Numbers.parse("-0.", DType.F32));
        for (String text : List.of(".", "-.", "1..2", "1-2", "--1")) {
            assertFalse(Numbers.isNumber(text), text);
        }
    }
}
