package dev.halfulp.internal.bench.wave;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.InputDistribution;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.machine.Architecture;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.ptx.CudaProvider;
import dev.halfulp.internal.toolchain.ControlFlow;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.simulator.SimulatedDriver;
import dev.halfulp.testing.Needs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The harness, through the vendors' compilers and the PTX interpreter. None of this is a GPU run. */
class WaveProgramTest {
    private static final String DOUBLING = """
            .visible .func (.param .b32 out) twice(.param .b32 in)
            {
                .reg .f32 %f<3>;
                ld.param.f32 %f1, [in];
                add.rn.f32 %f2, %f1, %f1;
                st.param.f32 [out+0], %f2;
                ret;
            }
            """;

    @ParameterizedTest
    @CsvSource({"SM_90, 1", "SM_90, 4096", "GFX90A, 1", "GFX90A, 4096"})
    void theCallsLieBetweenTheClockReads(Architecture target, int calls) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM, Tool.NVRTC, Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        var contenders = new ArrayList<Contender>(Contenders.ours(MathFunction.LOG));
        contenders.add(target.vendor(MathFunction.LOG));
        Wave wave = target == Architecture.SM_90 ? Wave.NVIDIA : Wave.AMD_GCN;
        contenders.parallelStream().forEach(contender -> {
            MachineCode machine = target.compile(
                    WaveProgram.of(((Contender.Inlined) contender).routine(), calls, wave, target.dialect()));
            var flow = new ControlFlow(machine, WaveProgram.NAME);
            List<String> code = flow.instructions();
            int[] clocks = positions(code, ".*(SR_CLOCKLO|s_memtime).*");
            int[] arithmetic = positions(code, "(@\\S+ )?(FFMA|v_(pk_)?fma\\w*_f32|v_log_f32).*");
            assertEquals(2, clocks.length, machine.listing());
            assertTrue(arithmetic.length >= 3, machine.listing());
            Set<Integer> stops = Set.of(clocks[0], clocks[1]);
            BitSet before = flow.reachable(0, stops);
            int first = before.get(clocks[0]) ? 0 : 1;
            BitSet between = flow.reachable(clocks[first], stops);
            BitSet after = flow.reachable(clocks[1 - first], stops);
            assertTrue(
                    Arrays.stream(arithmetic).allMatch(at -> between.get(at) && !before.get(at) && !after.get(at)),
                    machine.listing());
            assertEquals(0, positions(code, ".*(CALL|s_swappc).*").length, machine.listing());
        });
    }

    private static int[] positions(List<String> code, String pattern) {
        return IntStream.range(0, code.size())
                .filter(at -> code.get(at).matches(pattern))
                .toArray();
    }

    @Test
    void theInterpreterSeesEveryCallAndCountsItsSteps() {
        try (Testbed card = Testbed.of(new CudaProvider(SimulatedDriver::new).open(0, 1))) {
            float[] inputs = InputDistribution.NORMAL.sample(128 * 32, 1);
            check(card, MathFunction.LOG.routine(Type.F32, Form.EXACT), inputs, x -> (float) Math.log(x));
            check(card, new ForeignFunction("twice", DOUBLING).routine(1), inputs, x -> x + x);
        }
    }

    @Test
    void openClSeesEveryCall() {
        Needs.tools(Tool.POCL);
        try (Testbed device = Testbed.open("opencl:0", 1)) {
            GpuBackend gpu = device.gpu().orElseThrow();
            check(
                    device,
                    new ForeignFunction("twice", "float twice(float x) { return x + x; }").routine(1),
                    InputDistribution.MEDIUM.sample(128 * gpu.driver().wave().threads(), 1),
                    x -> x + x);
        }
    }

    private static void check(Testbed device, Routine function, float[] inputs, UnaryOperator<Float> expected) {
        int threads = inputs.length / 128;
        try (var timer = new GpuTimer(device.gpu().orElseThrow(), function, 128)) {
            double baseline = timer.time(inputs, false);
            double time = timer.time(inputs, true);
            assertTrue(!timer.countsCycles() || time >= baseline + 128);
            int repeats = timer.countsCycles() ? 2 : WaveTimer.REPEATED_CALLS / 128;
            int mix = IntStream.range(0, 128)
                    .map(call -> Float.floatToRawIntBits(expected.apply(inputs[call * threads + threads - 1])))
                    .sum();
            assertEquals(mix * repeats, (int) timer.pairs()[2 * threads - 1]);
        }
    }
}
