package dev.halfulp.internal.bench.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.bench.OrdinaryInputs;
import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.math.BigDecimal;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReferenceTest {
    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void agreesWithMpfr(MathFunction function) {
        Needs.tools(Tool.MPFR);
        var mpfr = new Mpfr(400);
        var reference = Descriptor.of(function).reference();
        var random = new SplittableRandom(1);
        OrdinaryInputs ordinary = OrdinaryInputs.of(function);
        for (int i = 0; i < 10_000; i++) {
            float x = i % 2 == 0
                    ? Float.intBitsToFloat(random.nextInt())
                    : ordinary.first().apply(random);
            float y = i % 4 == 0
                    ? Float.intBitsToFloat(random.nextInt())
                    : ordinary.second().apply(random);
            double value = reference.inDouble().applyAsDouble(x, y);
            assertEquals(mpfr.of(function, x, y).toFloat(), reference.round(value, x, y), x + ", " + y);
            if (Math.abs(value) > 0x1p-160 && Math.abs(value) < 0x1p130) {
                assertTrue(mpfr.ulpsFrom(value) < 8, x + ", " + y);
                if (i % 200 == 1) {
                    assertEquals(
                            mpfr.of(function, x, y).toDouble(),
                            reference
                                    .inDigits()
                                    .apply(new BigDecimal(x), new BigDecimal(y))
                                    .doubleValue());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(floats = {0x1.827a74p-7f, 0x1.2f1fd6p3f, 0x1.bacb4ap25f, 0x1.b121a6p76f, 0x1.6351d8p95f})
    void decidesWhereADoubleMisleads(float x) {
        Needs.tools(Tool.MPFR);
        float right = new Mpfr(400).of(MathFunction.LOG, x, 0).toFloat();
        long bits = Float.floatToRawIntBits(x);
        assertEquals(
                Integer.toUnsignedLong(Float.floatToRawIntBits(right)) * (2 * bits + 1),
                MpfrDigest.of(MathFunction.LOG, bits, 1));
        assertNotEquals(right, (float) Math.log(x));
        assertEquals(right, Descriptor.of(MathFunction.LOG).reference().round(Math.log(x), x, 0));
    }
}
