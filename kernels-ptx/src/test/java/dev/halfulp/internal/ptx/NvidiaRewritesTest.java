package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.halfulp.internal.conformance.ArithmeticSample;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.NvidiaInstructions;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds NVIDIA's machine code to the float instructions that are known to give the contract's bits. */
class NvidiaRewritesTest {
    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_90", "sm_120"})
    void everyOperationKeepsItsRounding(String architecture) {
        check(ArithmeticSample.ofOperations(), architecture);
    }

    @Test
    void everyFunctionKeepsItsRounding() {
        check(ArithmeticSample.ofFunctions(), "sm_90");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_120"})
    void everyFunctionKeepsItsRoundingOnTheOtherCards(String architecture) {
        check(ArithmeticSample.ofFunctions(), architecture);
    }

    @Test
    void everyOperationKeepsItsRoundingInCudaCUnderFastMath() {
        checkCuda(ArithmeticSample.ofOperations());
    }

    @Tag("full")
    @Test
    void everyFunctionKeepsItsRoundingInCudaCUnderFastMath() {
        checkCuda(ArithmeticSample.ofFunctions());
    }

    private static void check(List<ArithmeticSample> samples, String architecture) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        samples.parallelStream().forEach(sample -> {
            String ptx = PtxEmitter.emit(sample.program(Dialect.PTX), PtxTarget.parse(architecture));
            check(sample, ptx, MachineCode.ofPtx(ptx, architecture));
        });
    }

    private static void checkCuda(List<ArithmeticSample> samples) {
        Needs.tools(Tool.NVRTC, Tool.NVDISASM);
        samples.parallelStream().forEach(sample -> {
            String source = CudaSource.emit(sample.program(Dialect.PTX.withFixedArguments()), 16);
            check(sample, source, MachineCode.ofCuda(source, "sm_90", "--use_fast_math"));
        });
    }

    private static void check(ArithmeticSample sample, String ptx, MachineCode code) {
        assertFalse(
                Pattern.compile("\\.(approx|full|ftz|sat|r[zmp])\\.")
                        .matcher(ptx)
                        .find(),
                sample::toString);
        assertFalse(NvidiaInstructions.ofFloats(code.listing()).isEmpty(), code.listing());
        assertFalse(
                sample.group() == ArithmeticSample.Group.PLAIN && ptx.matches("(?s).*(fma|div|sqrt)\\.rn.*"),
                sample::toString);
        assertEquals(
                List.of(),
                NvidiaInstructions.unaccounted(ptx, code.listing(), sample.group() == ArithmeticSample.Group.FUNCTIONS),
                sample.toString());
    }
}
