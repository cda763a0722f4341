package dev.halfulp.internal.gpu.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinaryCacheTest {
    private static final byte[] BINARY = {1, 2, 3};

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

    @Test
    void anyChangeToAFileIsAMiss() throws IOException {
        cache().put("key", BINARY);
        assertArrayEquals(BINARY, cache().get("key").orElseThrow());
        assertTrue(cache().get("other").isEmpty());
        Path file = files().getFirst();
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length; at++) {
            Files.write(file, Arrays.copyOf(whole, at));
            assertTrue(cache().get("key").isEmpty());
            byte[] flipped = whole.clone();
            flipped[at] ^= 1;
            Files.write(file, flipped);
            assertTrue(cache().get("key").isEmpty());
        }
    }

    @Test
    void aFolderThatOthersCanWriteToIsNotUsed() throws IOException {
        cache().put("key", BINARY);
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        cache().put("other", BINARY);
        assertTrue(cache().get("key").isEmpty());
        assertEquals(1, files().size());
    }

    @Test
    void aFolderThatCannotBeMadeIsNoError() throws IOException {
        var cache = new BinaryCache(Files.createFile(folder.resolve("home")).resolve("kernels"), 100);
        cache.put("key", BINARY);
        assertTrue(cache.get("key").isEmpty());
    }

    @Test
    void theLeastRecentlyUsedGoesAndOtherFilesStay() throws IOException {
        var cache = new BinaryCache(folder, 80);
        Path other = Files.write(folder.resolve("notes"), new byte[100]);
        cache.put("used", BINARY);
        cache.put("unused", BINARY);
        for (Path file : files()) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        }
        assertTrue(cache.get("used").isPresent());
        cache.put("new", BINARY);
        assertEquals(
                List.of("used", "new"),
                Stream.of("used", "unused", "new")
                        .filter(key -> cache.get(key).isPresent())
                        .toList());
        assertTrue(Files.exists(other));
    }

    @Test
    void racingWritersLeaveAWholeFile() throws IOException {
        IntStream.range(0, 200).parallel().forEach(_ -> {
            cache().put("key", BINARY);
            assertArrayEquals(BINARY, cache().get("key").orElseThrow());
        });
        assertEquals(1, files().size());
    }

    @Test
    void theEnvironmentNamesTheFolder() {
        assertEquals(
                Path.of("/h/.cache/halfulp/kernels"),
                BinaryCache.ofUser(Map.of("HOME", "/h")).orElseThrow().folder());
        assertEquals(
                Path.of("/x/halfulp/kernels"),
                BinaryCache.ofUser(Map.of("XDG_CACHE_HOME", "/x")).orElseThrow().folder());
        assertTrue(BinaryCache.ofUser(Map.of("HALFULP_KERNEL_CACHE", "off")).isEmpty());
    }
}
