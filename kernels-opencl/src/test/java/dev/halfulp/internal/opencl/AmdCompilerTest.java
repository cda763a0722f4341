package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.simt.Dialect;
import dev.halfulp.internal.simt.Schedules;
import dev.halfulp.internal.simt.Variant;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AmdCompilerTest {
    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx90a", "gfx942", "gfx1100"})
    void kernelsCompileWithNoScratchMemory(String architecture) {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        for (Kernel kernel : Suite.sampleKernels()) {
            MachineCode code = MachineCode.ofOpenCl(source(kernel), OpenClEmitter.EXACT_DIVIDE_OPTIONS, architecture);
            assertEquals(0, code.stackBytes());
            if (kernel.kind() == Kernel.Kind.MAP) {
                assertTrue(code.listing().matches("(?s).*global_load_(dwordx4|b128).*"), code.listing());
            }
        }
    }

    @Test
    void kernelsRefuseFastMath() {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        String source = source(Suite.sampleKernels().getFirst());
        var refusal = assertThrows(
                ToolException.class, () -> MachineCode.ofOpenCl(source, "-cl-fast-relaxed-math", "gfx90a"));
        assertTrue(refusal.getMessage().contains("must not be built with fast math"));
    }

    private static String source(Kernel kernel) {
        return OpenClEmitter.emit(Schedules.program(kernel, Variant.plain(kernel), Dialect.OPENCL));
    }
}
