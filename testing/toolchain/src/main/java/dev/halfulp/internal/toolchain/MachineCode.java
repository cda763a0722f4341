package dev.halfulp.internal.toolchain;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A kernel compiled for a card.
 *
 * @param listing its disassembly
 * @param registers the registers of a thread: vector registers on AMD
 * @param spilledBytes the bytes of registers that went to memory
 * @param stackBytes the private memory of a thread, spills included
 */
public record MachineCode(String listing, int registers, int spilledBytes, int stackBytes) {
    /** Assembles PTX with ptxas, for an architecture such as {@code sm_90}. */
    public static MachineCode ofPtx(String ptx, String architecture) {
        return assemble(ptx, architecture, true);
    }

    /** Assembles PTX for its use of registers and memory. The listing is left empty, which is far quicker. */
    public static MachineCode usageOfPtx(String ptx, String architecture) {
        return assemble(ptx, architecture, false);
    }

    private static MachineCode assemble(String ptx, String architecture, boolean listed) {
        try (var workspace = new Workspace()) {
            workspace.write("kernel.ptx", ptx);
            String report = workspace.run(
                    Tool.PTXAS,
                    "--verbose",
                    "--warning-as-error",
                    "-arch=" + architecture,
                    "kernel.ptx",
                    "-o",
                    "kernel.cubin");
            return ofCubin(workspace, report, listed);
        }
    }

    /** Compiles CUDA C with NVRTC, under some further flags. */
    public static MachineCode ofCuda(String source, String architecture, String... flags) {
        CudaCompiler.Cubin cubin = CudaCompiler.toCubin(source, architecture, List.of(flags));
        try (var workspace = new Workspace()) {
            Files.write(workspace.path("kernel.cubin"), cubin.image());
            return ofCubin(workspace, cubin.report(), true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MachineCode ofCubin(Workspace workspace, String report, boolean listed) {
        return new MachineCode(
                listed ? workspace.run(Tool.NVDISASM, "--print-code", "kernel.cubin") : "",
                largest(report, "Used (\\d+) registers"),
                largest(report, "(\\d+) bytes spill stores"),
                largest(report, "(\\d+) bytes stack frame"));
    }

    /** Compiles OpenCL C with clang, for an AMD architecture such as {@code gfx90a}. */
    public static MachineCode ofOpenCl(String source, String options, String architecture) {
        try (var workspace = new Workspace()) {
            workspace.write("kernel.cl", source);
            String fixed = "-x cl -cl-std=CL1.2 -O3 -Werror -target amdgcn-amd-amdhsa -S -o - kernel.cl -mcpu=";
            var arguments = new ArrayList<>(List.of((fixed + architecture + " " + options).split(" +")));
            arguments.add(
                    "--rocm-device-lib-path=" + Tool.ROCM_DEVICE_LIBS.require().getParent());
            String listing = workspace.run(Tool.CLANG, arguments.toArray(new String[0]));
            return new MachineCode(
                    listing,
                    largest(listing, "\\.vgpr_count: +(\\d+)"),
                    Integer.BYTES * largest(listing, "\\.vgpr_spill_count: +(\\d+)"),
                    largest(listing, "\\.private_segment_fixed_size: +(\\d+)"));
        }
    }

    private static int largest(String report, String pattern) {
        return Pattern.compile(pattern)
                .matcher(report)
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)))
                .max()
                .orElseThrow(() -> new ToolException("the compiler's report has no match for " + pattern));
    }
}
