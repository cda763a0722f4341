package dev.halfulp.internal.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.toolchain.CudaCompiler;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the vendor's contender is compiled when the toolkit is awkward. The toolchain's own module cannot use the test support. */
class CudaCompilerTest {
    @TempDir
    Path toolkit;

    /** This stands in for nvcc, and hides any real one. */
    @BeforeEach
    void addNvcc() throws IOException {
        Path nvcc = Files.createDirectory(toolkit.resolve("bin")).resolve("nvcc");
        Files.writeString(nvcc, "#!/bin/sh\necho from nvcc > vendor.ptx\n");
        Files.setPosixFilePermissions(nvcc, PosixFilePermissions.fromString("rwx------"));
    }

    /** The built-ins get a file name that the loader would never look for, so only loading them first can find them. */
    @Test
    void nvrtcWorksWithItsBuiltInsOffTheLoadersPath() throws IOException {
        Needs.tools(Tool.NVRTC);
        Path nvrtc = Tool.NVRTC.require().toRealPath();
        Path lib = Files.createDirectory(toolkit.resolve("lib"));
        Files.copy(nvrtc, lib.resolve("libnvrtc.so.13"));
        try (DirectoryStream<Path> builtIns = Files.newDirectoryStream(nvrtc.getParent(), "libnvrtc-builtins.so.*")) {
            Files.createSymbolicLink(
                    lib.resolve("libnvrtc-builtins.so.moved"),
                    builtIns.iterator().next());
        }
        assertTrue(compile().contains("vendor("));
    }

    @Test
    void nvccServesWhereNvrtcDoesNotLoad() throws IOException {
        Files.createSymbolicLink(Files.createDirectory(toolkit.resolve("lib")).resolve("libnvrtc.so.13"), toolkit);
        assertEquals("from nvcc\n", compile());
    }

    private String compile() {
        Subprocess result = Subprocess.java(Map.of("HALFULP_TOOLS", toolkit.toString()), List.of(), Compile.class);
        assertEquals(0, result.status(), result.err());
        return result.out();
    }

    static final class Compile {
        private Compile() {}

        static void main() {
            System.out.print(CudaCompiler.toPtx("extern \"C\" __device__ float vendor(float x) { return logf(x); }"));
        }
    }
}
