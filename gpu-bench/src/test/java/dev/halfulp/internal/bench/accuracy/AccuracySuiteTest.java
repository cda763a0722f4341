package dev.halfulp.internal.bench.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.TextReport;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AccuracySuiteTest {
    private static Report measure(long samples, Function<Testbed, List<Contender>> contenders, MathFunction function) {
        try (Testbed testbed = Testbed.open("cpu", 2)) {
            var suite = new AccuracySuite(testbed, Range.defaults(DType.F32), samples, _ -> {});
            suite.measure(function, contenders.apply(testbed));
            return suite.report();
        }
    }

    @Test
    void catchesOneUlpPlantedAtOneInput() {
        Routine exact = MathFunction.LOG.routine(Type.F32, Form.EXACT);
        Routine planted = Routine.of(Type.F32, x -> {
            Node right = exact.call(x);
            return x.isEqual(0x1.23p-140).select(right.bits().add(1).bitcast(Type.F32), right);
        });
        Report report =
                measure(1 << 24, _ -> List.of(new Contender.Foreign("halfulp exact", planted)), MathFunction.LOG);
        assertFalse(report.passed());
        List<Object> subnormal = report.sections().getFirst().rows().getFirst();
        assertEquals(List.of(Float.toHexString(0x1.23p-140f), 1L), subnormal.subList(5, 7));
        assertEquals("BREAKS ITS BOUND", subnormal.getLast());
    }

    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void oursKeepTheirBoundsOnASample(MathFunction function) {
        Report report = measure(1 << 18, _ -> List.copyOf(Contenders.ours(function)), function);
        assertTrue(report.passed(), TextReport.of(report));
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void fastFormsAreUnderOneUlpOnEveryInput(MathFunction function) {
        if (function.hasFastForm()) {
            Report report = measure(
                    AccuracySuite.EXHAUSTIVE, _ -> List.of(new Contender.Ours(function, Accuracy.FAST)), function);
            assertTrue(report.passed(), TextReport.of(report));
        }
    }
}
