package dev.halfulp.internal.formats;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.DType;
import org.junit.jupiter.api.Test;

class NumbersTest {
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
