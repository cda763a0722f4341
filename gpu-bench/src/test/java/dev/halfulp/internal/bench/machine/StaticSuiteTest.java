package dev.halfulp.internal.bench.machine;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Accuracy;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaticSuiteTest {
    @ParameterizedTest
    @CsvSource({"FAST, 28", "EXACT, 45"})
    void logIsShortOnSm90(Accuracy accuracy, int most) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        Routine log = MathFunction.LOG.routine(Type.F32, Internals.form(accuracy));
        int common = new StaticSuite().count(log, Architecture.SM_90).common();
        assertTrue(common <= most && common >= operationsOnTheCommonPath(log), common + " instructions");
        assertTrue(StaticSuite.commonShare(MathFunction.LOG, log) >= 0.995);
    }

    @ParameterizedTest
    @CsvSource({"TANH, 62", "SIGMOID, 48", "ERF, 48", "EXPM1, 48", "LOG1P, 48", "SIN, 48", "COS, 48"})
    void theseAreShortAndNeedFewRegistersOnSm90(MathFunction function, int most) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        Routine routine = function.routine(Type.F32, Form.EXACT);
        int common = new StaticSuite().count(routine, Architecture.SM_90).common();
        assertTrue(common <= most, common + " instructions");
        var map = new Kernel(Kernel.Kind.MAP, Routine.of(Type.F32, routine::call));
        int registers = Architecture.SM_90
                .compile(KernelPrograms.program(map, Variant.plain(map), Architecture.SM_90.dialect()))
                .registers();
        assertTrue(registers <= 64, registers + " registers");
    }

    @Test
    void theCommonPathOnAmdDoesNotSkipBothSidesOfABranch() {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        Routine log = MathFunction.LOG.routine(Type.F32, Form.FAST);
        assertTrue(new StaticSuite().count(log, Architecture.GFX90A).common() >= operationsOnTheCommonPath(log));
    }

    private static long operationsOnTheCommonPath(Routine routine) {
        return Graphs.inOrder(routine.outputs(), Node::commonOperands).stream()
                .filter(node -> node instanceof Node.Apply apply && apply.op() != Op.BITCAST)
                .count();
    }
}
