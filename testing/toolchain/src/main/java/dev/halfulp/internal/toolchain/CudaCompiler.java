package dev.halfulp.internal.toolchain;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compiles CUDA C++ with the user's own toolkit: NVRTC, or nvcc where that is absent or fails. */
@SuppressWarnings("restricted")
public final class CudaCompiler {
    /** The oldest architecture that every toolkit since CUDA 10 knows. Relocatable code keeps uncalled functions. */
    private static final List<String> OPTIONS = List.of("-arch=compute_75", "-rdc=true");

    private final Arena arena;
    private final SymbolLookup library;

    private CudaCompiler(Arena arena, Path nvrtc) {
        this.arena = arena;
        // NVRTC asks the loader for its built-ins by name, which fails off the loader's path unless they are loaded
        // already.
        try (DirectoryStream<Path> builtIns =
                Files.newDirectoryStream(nvrtc.toRealPath().getParent(), "libnvrtc-builtins.so.*")) {
            builtIns.forEach(file -> SymbolLookup.libraryLookup(file, Arena.global()));
            this.library = SymbolLookup.libraryLookup(nvrtc, Arena.global());
        } catch (IOException | IllegalArgumentException e) {
            throw new ToolException("cannot load " + nvrtc);
        }
    }

    /** The PTX of some device functions. */
    public static String toPtx(String source) {
        var failure = new ToolException("cannot find NVRTC or nvcc; set CUDA_HOME to a CUDA toolkit");
        Optional<Path> nvrtc = Tool.NVRTC.find();
        if (nvrtc.isPresent()) {
            try (Arena arena = Arena.ofConfined()) {
                return new CudaCompiler(arena, nvrtc.get())
                        .compile(source, OPTIONS, "nvrtcGetPTX")
                        .code()
                        .getString(0);
            } catch (ToolException e) {
                failure = e;
            }
        }
        if (Tool.NVCC.find().isEmpty()) {
            throw failure;
        }
        try (var workspace = new Workspace()) {
            workspace.write("vendor.cu", source);
            workspace.run(Tool.NVCC, OPTIONS.getFirst(), OPTIONS.getLast(), "-ptx", "vendor.cu", "-o", "vendor.ptx");
            return workspace.read("vendor.ptx");
        }
    }

    /** What NVRTC has made of a kernel, and what ptxas has said of it. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Cubin(byte[] image, String report) {}

    static Cubin toCubin(String source, String architecture, List<String> flags) {
        var options = new ArrayList<>(List.of("-arch=" + architecture, "--ptxas-options=--verbose"));
        options.addAll(flags);
        try (Arena arena = Arena.ofConfined()) {
            Output output = new CudaCompiler(arena, Tool.NVRTC.require()).compile(source, options, "nvrtcGetCUBIN");
            return new Cubin(output.code().toArray(JAVA_BYTE), output.log());
        }
    }

    private record Output(MemorySegment code, String log) {}

    private Output compile(String source, List<String> flags, String getter) {

        MemorySegment handle = arena.allocate(ADDRESS);
        MemorySegment none = MemorySegment.NULL;
        require(call("nvrtcCreateProgram", handle, arena.allocateFrom(source), none, 0, none, none), "");
        try {
            MemorySegment program = handle.get(ADDRESS, 0);
            long[] options = flags.stream()
                    .mapToLong(option -> arena.allocateFrom(option).address())
                    .toArray();
            int status = call("nvrtcCompileProgram", program, options.length, arena.allocateFrom(JAVA_LONG, options));
            String log = fetch(program, "nvrtcGetProgramLog").getString(0);
            require(status, log);
            return new Output(fetch(program, getter), log);
        } finally {
            call("nvrtcDestroyProgram", handle);
        }
    }

    private MemorySegment fetch(MemorySegment program, String getter) {
        MemorySegment size = arena.allocate(JAVA_LONG);
        require(call(getter + "Size", program, size), "");
        MemorySegment text = arena.allocate(size.get(JAVA_LONG, 0) + 1);
        require(call(getter, program, text), "");
        return text;
    }

    private int call(String function, Object... arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(each -> each instanceof Integer ? JAVA_INT : ADDRESS)
                .toArray(MemoryLayout[]::new);
        try {
            return (int) Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow(function), FunctionDescriptor.of(JAVA_INT, layouts))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new ToolException("cannot call " + function + ": " + e);
        }
    }

    private static void require(int status, String log) {
        if (status != 0) {
            throw new ToolException("NVRTC failed with status " + status + " " + log.strip());
        }
    }
}
