package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.halfulp.Buffer;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.device.BinaryCache;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptKernelsTest {
    @TempDir
    Path folder;

    private BinaryCache cache() {
        return new BinaryCache(folder, 1 << 24);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private void compute() {
        try (Device device = Internals.device(
                new GpuBackend(new OpenClDriver("cached", ClDevice.all().getFirst(), Optional.of(cache()))))) {
            Buffer x = device.upload(new float[] {1, 2});
            x.assign(x.mul(3));
            assertArrayEquals(new float[] {3, 6}, x.toFloatArray());
        }
    }

    /** A kernel that is compiled again gets a new file. */
    private Object identityOfTheFile() throws IOException {
        assertEquals(1, files().size());
        return Files.readAttributes(files().getFirst(), BasicFileAttributes.class)
                .fileKey();
    }

    @Test
    void aSecondRunLoadsTheBinaryAndADamagedOneIsReplaced() throws IOException {
        Needs.tools(Tool.POCL);
        compute();
        Object first = identityOfTheFile();
        compute();
        assertEquals(first, identityOfTheFile());
        Files.writeString(files().getFirst(), "damaged");
        compute();
        assertNotEquals(first, identityOfTheFile());
    }
}
