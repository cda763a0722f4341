package dev.halfulp.internal.formats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.halfulp.DType;
import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class NumbersTest {
    @Test
    void shortDecimalsRoundAsTheJdkRoundsThem() {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 200_000; round++) {
            // Halfway between two floats, cut short: the cases that a second rounding could get wrong.
            float below = random.nextFloat() * (1 << random.nextInt(30));
            String digits = new BigDecimal((double) below + Math.ulp(below) / 2).toPlainString();
            String text =
                    (round % 2 == 0 ? "-" : "") + digits.substring(0, Math.min(digits.length(), random.nextInt(1, 18)));
            assertEquals(Float.parseFloat(text), Numbers.parse(text, DType.F32), text);
            assertEquals(Double.parseDouble(text), Numbers.parse(text, DType.F64), text);
        }
        for (String text : List.of("", "-", ".", "-.", "1.2.3", "1-", "--1")) {
            assertFalse(Numbers.isNumber(text), text);
        }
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
}
