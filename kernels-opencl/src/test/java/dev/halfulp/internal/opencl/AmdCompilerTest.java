package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.cost.AmdTarget;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.search.BoundSchedule;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmdCompilerTest {
    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx90a", "gfx942", "gfx1100"})
    void kernelsCompileWithNoScratchMemory(String architecture) {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        Suite.sampleKernels().parallelStream().forEach(kernel -> {
            MachineCode code = MachineCode.ofOpenCl(
                    source(kernel, architecture), OpenClEmitter.EXACT_DIVIDE_OPTIONS, architecture);
            assertEquals(0, code.stackBytes());
            if (kernel.kind() == Kernel.Kind.MAP) {
                assertTrue(code.listing().matches("(?s).*global_load_(dwordx4|b128).*"), code.listing());
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"F16, gfx900, v_pk_mul_f16", "F16, gfx90a, v_pk_mul_f16", "F32, gfx90a, v_pk_mul_f32"})
    void productsArePacked(DType dtype, String architecture, String instruction) {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        Kernel kernel = Tracer.kernelsOf(device -> device.allocate(dtype, 1)
                        .assign(device.allocate(dtype, 1)
                                .mul(device.allocate(dtype, 1))
                                .add(1)))
                .getFirst();
        String listing = MachineCode.ofOpenCl(source(kernel, architecture), "", architecture)
                .listing();
        assertTrue(listing.contains(instruction) && !listing.contains("fma"), listing);
    }

    @ParameterizedTest
    @CsvSource({"gfx900, false", "gfx942, true", "gfx1100, true"})
    void thePrefilterMultipliesFourBytesAtOnceWhereItCan(String architecture, boolean can) {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        String source = OpenClEmitter.emit(BoundSchedule.of(1).program(Dialect.of(AmdTarget.like(architecture))));
        assertEquals(
                can, MachineCode.ofOpenCl(source, "", architecture).listing().contains("v_dot4"));
    }

    @Test
    void kernelsRefuseFastMath() {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        String source = source(Suite.sampleKernels().getFirst(), "gfx90a");
        var refusal = assertThrows(
                ToolException.class, () -> MachineCode.ofOpenCl(source, "-cl-fast-relaxed-math", "gfx90a"));
        assertTrue(refusal.getMessage().contains("must not be built with fast math"));
    }

    private static String source(Kernel kernel, String architecture) {
        return OpenClEmitter.emit(
                KernelPrograms.program(kernel, Variant.plain(kernel), Dialect.of(AmdTarget.like(architecture))));
    }
}
