package dev.halfulp.scoring;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.scoring.IndexReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files named {@code version-1-*} stand for those that users have saved. They are never to be changed or made again. */
class SavedIndexTest {
    @TempDir
    Path folder;

    private static byte[] kept(String name) throws IOException {
        try (InputStream file = SavedIndexTest.class.getResourceAsStream("version-1-" + name + ".index")) {
            return file.readAllBytes();
        }
    }

    private Path file(byte[] bytes) throws IOException {
        return Files.write(folder.resolve("some.index"), bytes);
    }

    @Test
    void versionOneOpensWithNamesGapsAndScales() throws IOException {
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.load(device, file(kept("cosine")))) {
            assertEquals(List.of(Metric.COSINE, 3, 4L), List.of(index.metric(), index.dimension(), index.size()));
            assertEquals(
                    List.of("0 4 1.0", "0 0 0.6", "0 3 0.0", "0 2 -1.0"),
                    Vectors.list(index.search(new float[] {2, 0, 0}, 9)));
            assertEquals(
                    Arrays.asList("007", null, "cr\u00e8me, \"x\"", "", null, null),
                    LongStream.range(0, 6)
                            .mapToObj(id -> index.name(id).orElse(null))
                            .toList());
            assertArrayEquals(new float[] {3, 0, 4}, index.row(0).orElseThrow());
            index.save(folder.resolve("again"));
            assertArrayEquals(kept("cosine"), Files.readAllBytes(folder.resolve("again")));

            assertEquals(7, index.add(new float[3]));
            index.remove(0, 3);
            assertEquals(Optional.of("cr\u00e8me, \"x\""), index.name(2));
        }
    }

    @ParameterizedTest
    @CsvSource({"dot,1 7.0,0 -0.5", "l2,1 2.0,0 16.25"})
    void versionOneOpensWithEachOtherMetric(String name, String best, String worst) throws IOException {
        try (Device device = Device.open("cpu");
                VectorIndex index = VectorIndex.load(device, file(kept(name)))) {
            assertEquals(List.of("0 " + best, "0 " + worst), Vectors.list(index.search(new float[] {1, 2}, 9)));
        }
    }

    /** The first and the last have several blocks. */
    @ParameterizedTest
    @CsvSource({"F32,COSINE,3,90000", "F16,DOT,64,900", "F16,COSINE,65,700", "F32,DOT,1,0", "F32,L2,4096,1300"})
    void aLoadedIndexIsTheSameOnAnyDevice(DType storage, Metric metric, int dimension, int count) throws IOException {
        var random = new Random(count);
        float[] rows = Vectors.whole(random, count, dimension);
        for (int i = 0; i < rows.length; i++) {
            rows[i] *= random.nextFloat() * (storage == DType.F32 && i / dimension % 9 == 0 ? 1e-35f : 1);
        }
        float[] queries = Vectors.whole(random, 1, dimension);
        Path file = folder.resolve("saved");
        try (Device cpu = Device.open("cpu");
                Device other = Device.open(count < 1000 ? "reference" : "cpu");
                VectorIndex index = VectorIndex.create(cpu, dimension, storage, metric)) {
            for (int part = 0; part < 10; part++) {
                index.add(Arrays.copyOfRange(rows, rows.length / 10 * part, rows.length / 10 * (part + 1)));
            }
            index.remove(LongStream.range(0, count)
                    .filter(id -> id % 7 == 3 || id == count - 1)
                    .toArray());
            index.save(file);
            try (VectorIndex loaded = VectorIndex.load(other, file)) {
                loaded.save(folder.resolve("again"));
                assertEquals(-1, Files.mismatch(file, folder.resolve("again")));
                Files.write(file, new byte[0]);
                assertEquals(
                        Vectors.list(index.search(queries, count + 1)),
                        Vectors.list(loaded.search(queries, count + 1)));
                assertEquals(count, loaded.add(queries));
            }
        }
    }

    /** A device with no room would throw another exception if anything were allocated. */
    @Test
    void everyCutAndEveryChangedByteIsRefused() throws IOException {
        byte[] whole = kept("cosine");
        try (Device device = Device.open("cpu", 1, 1)) {
            for (int at = 0; at < whole.length; at++) {
                assertRefused(device, Arrays.copyOf(whole, at), "truncated");
                for (int bit : new int[] {1, 0x80}) {
                    byte[] changed = whole.clone();
                    changed[at] ^= (byte) bit;
                    assertRefused(device, changed, "damaged");
                }
            }
            assertRefused(device, Arrays.copyOf(whole, whole.length + 8), "other bytes follow");
            assertRefused(device, new byte[] {'a', ',', 'b'}, "not a halfulp index");
            whole[8] = 2;
            assertRefused(device, whole, "version 2");
        }
    }

    /** The sections of this file start at bytes 16, 56 and 112. */
    @ParameterizedTest
    @CsvSource({
        "16,32,0,dimension is 0",
        "16,32,16777216,number of rows",
        "16,36,24,size of its elements",
        "16,40,4,metric is 4",
        "56,72,30000,too short",
        "56,72,1,too long",
        "56,88,0,ids do not rise",
        "56,108,2139095040,not finite",
        "112,128,3,declares 3 rows",
        "112,136,1,next id is 1"
    })
    void aFileThatBreaksARuleIsRefusedDespiteItsChecksums(int section, int at, int value, String cause)
            throws IOException {
        ByteBuffer bytes =
                ByteBuffer.wrap(kept("dot")).order(ByteOrder.LITTLE_ENDIAN).putInt(at, value);
        var crc = new CRC32C();
        crc.update(bytes.array(), section + 4, 12 + Math.ceilDiv(bytes.getInt(section + 8), 8) * 8);
        try (Device device = Device.open("cpu", 1, 1)) {
            assertRefused(device, bytes.putInt(section, (int) crc.getValue()).array(), cause);
        }
    }

    private void assertRefused(Device device, byte[] bytes, String cause) throws IOException {
        Path file = file(bytes);
        String message = assertThrows(IOException.class, () -> VectorIndex.load(device, file))
                .getMessage();
        assertTrue(message.startsWith(file + ": ") && message.contains(cause), message);
    }

    @Test
    void aLoadThatDoesNotFitLeavesNothing() throws IOException {
        Path file = file(kept("cosine"));
        try (Device device = Device.open("cpu", 1, 4 * 128)) {
            assertThrows(DeviceMemoryException.class, () -> VectorIndex.load(device, file));
            assertEquals(0, device.bytesInUse());
        }
    }

    @Test
    void aSaveFollowsALinkAndKeepsPermissionsAndAFailedOneChangesNothing() throws IOException {
        Path file = Files.setPosixFilePermissions(file(new byte[1]), PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        Device device = Device.open("cpu");
        try (VectorIndex index = VectorIndex.create(device, 2, DType.F32, Metric.DOT)) {
            try (device) {
                index.add(new float[] {1.5f, -1, 1, 3});
                index.save(link);
                assertThrows(IOException.class, () -> index.save(folder));
                assertThrows(IOException.class, () -> index.save(folder.resolve("no/folder")));
            }
            assertThrows(IllegalStateException.class, () -> index.save(link));
        }
        assertArrayEquals(kept("dot"), Files.readAllBytes(file));
        assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(link, file), files.sorted().toList());
        }
    }

    @Test
    void anInterruptedThreadSavesAndLoads() throws IOException {
        Path file = file(kept("dot"));
        try (Device device = Device.open("cpu")) {
            Thread.currentThread().interrupt();
            try (VectorIndex index = VectorIndex.load(device, file)) {
                index.save(folder.resolve("copy"));
            } finally {
                assertTrue(Thread.interrupted());
            }
        }
        assertArrayEquals(kept("dot"), Files.readAllBytes(folder.resolve("copy")));
    }

    @Test
    void aFileThatIsCutWhileItIsReadIsNamedAndOneThatIsReplacedIsReadAsItWas() throws IOException {
        Path file = file(kept("dot"));
        try (IndexReader reader = IndexReader.open(file)) {
            Files.move(Files.write(folder.resolve("other"), kept("dot")), file, StandardCopyOption.ATOMIC_MOVE);
            assertEquals(2, reader.iterator().next().count());
        }
        try (IndexReader reader = IndexReader.open(file)) {
            Files.write(file, new byte[0]);
            assertEquals(
                    file + ": it was changed while it was being read",
                    assertThrows(UncheckedIOException.class, reader.iterator()::next)
                            .getCause()
                            .getMessage());
        }
    }
}
