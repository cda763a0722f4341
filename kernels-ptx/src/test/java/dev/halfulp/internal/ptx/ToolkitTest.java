package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The emitted PTX and the binding, against NVIDIA's own assembler and header. */
class ToolkitTest {
    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_90", "sm_120"})
    void kernelsAssembleWithNoSpills(String architecture) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        Suite.sampleKernels().parallelStream().forEach(kernel -> {
            for (boolean aligned : List.of(true, false)) {
                assertEquals(
                        0,
                        MachineCode.usageOfPtx(source(kernel, aligned, architecture), architecture)
                                .stackBytes());
            }
        });
    }

    @Test
    void mapsMoveSixteenBytesAndSumsShuffle() {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        List<Kernel> kernels = Tracer.kernelsOf(device -> {
            for (DType dtype : DType.values()) {
                Buffer x = device.allocate(dtype, 1);
                x.assign(x.log());
                x.sum();
            }
        });
        kernels.parallelStream().forEach(kernel -> {
            String listing =
                    MachineCode.ofPtx(source(kernel, true, "sm_90"), "sm_90").listing();
            assertTrue(
                    listing.matches(
                            kernel.kind() == Kernel.Kind.MAP
                                    ? "(?s).*LDG\\.E\\.128.*STG\\.E\\.128.*"
                                    : "(?s).*SHFL\\.BFLY.*"),
                    listing);
        });
    }

    private static String source(Kernel kernel, boolean aligned, String architecture) {
        var variant = new Variant(aligned, Variant.plain(kernel).pointers());
        return PtxEmitter.emit(KernelPrograms.program(kernel, variant, Dialect.PTX), PtxTarget.parse(architecture));
    }

    @Test
    void whatACardIsGivenAssemblesForIt() {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        Kernel kernel = Suite.sampleKernels().getFirst();
        String ptx = PtxEmitter.emit(
                KernelPrograms.program(kernel, Variant.plain(kernel), Dialect.PTX), PtxTarget.forCard(120));
        assertEquals(0, MachineCode.ofPtx(ptx, "sm_120").stackBytes());
    }

    @Test
    void whatTornadoVmIsGivenAssemblesUnderItsHeader() {
        Needs.tools(Tool.PTXAS);
        Suite.sampleKernels().parallelStream().forEach(kernel -> {
            var program = KernelPrograms.program(kernel, Variant.plain(kernel), Dialect.TORNADO_PTX);
            String ptx =
                    ".version 7.6\n.target sm_86\n.address_size 64\n" + PtxEmitter.emitForTornado(program, "task", 128);
            assertTrue(MachineCode.usageOfPtx(ptx, "sm_90").registers() > 0);
        });
    }

    @Test
    void symbolsConstantsAndSignaturesMatchTheHeader() {
        Needs.tools(Tool.CUDA_HEADER, Tool.CLANG);
        var source = new StringBuilder("""
            #include <cuda.h>
                #include <stddef.h>
            template <class T> constexpr char letter() {
              return __is_pointer(T) ? 'p' : __is_floating_point(T) ? 'f' : "?b??i???l"[sizeof(T)];
            }
            template <class... A> constexpr bool takes(CUresult (*)(A...), const char *letters) {
              return ((*letters++ == letter<A>()) && ...) && *letters == 0;
            }
            """);
        for (CudaFunction function : CudaFunction.values()) {
            // The header maps each plain name to its newest version, which must take the same parameters.
            for (String name : List.of(function.symbol, function.symbol.replace("_v2", ""))) {
                source.append("static_assert(takes(" + name + ", \"" + function.parameters + "\"));\n");
            }
        }
        for (CudaConstant constant : CudaConstant.values()) {
            source.append("static_assert(" + constant + " == " + constant.value + ");\n");
        }
        CudaGraph.NODE.memberLayouts().stream()
                .flatMap(member -> member.name().stream())
                .forEach(field -> source.append("static_assert(offsetof(CUDA_KERNEL_NODE_PARAMS, " + field + ") == "
                        + CudaGraph.offsetOf(field) + ");\n"));
        try (var workspace = new Workspace()) {
            workspace.write("check.cpp", source.toString());
            String include = "-I" + Tool.CUDA_HEADER.require().getParent();
            assertEquals("", workspace.run(Tool.CLANG, "-std=c++17", "-fsyntax-only", include, "check.cpp"));
        }
    }

    @Test
    void everyErrorThatTheHeaderCallsFinalLosesTheDevice() throws IOException {
        Needs.tools(Tool.CUDA_HEADER);
        String header = Files.readString(Tool.CUDA_HEADER.require(), StandardCharsets.ISO_8859_1);
        List<Integer> statuses = Pattern.compile("relaunched\\.\\s*\\*/\\s*CUDA_ERROR_\\w+\\s*=\\s*(\\d+)")
                .matcher(header)
                .results()
                .map(error -> Integer.valueOf(error.group(1)))
                .toList();
        assertTrue(statuses.size() > 8);
        assertEquals(statuses, statuses.stream().filter(CudaConstant::isFatal).toList());
    }
}
