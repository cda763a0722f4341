package dev.halfulp.internal.formats.binary;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyFileTest {
    @TempDir
    Path folder;

    private static NdArray read(Path file, DType dtype) {
        try (Input input = Input.open(file.toString())) {
            return DataFiles.array(input, ReadOptions.detect(_ -> {})).read(dtype);
        }
    }

    private static double[] values(NdArray array) {
        return LongStream.range(0, array.length()).mapToDouble(array::get).toArray();
    }

    private Path file(String description, boolean fortran, String shape, String hex) throws IOException {
        String header = "{'descr': " + description + ", 'fortran_order': " + (fortran ? "True" : "False")
                + ", 'shape': " + shape + "}\n";
        var bytes = new ByteArrayOutputStream();
        bytes.write((NpyFile.MAGIC + "\2\0" + (char) header.length() + "\0\0\0" + header)
                .getBytes(StandardCharsets.ISO_8859_1));
        bytes.write(HexFormat.of().parseHex(hex));
        return Files.write(Files.createTempFile(folder, "", ".npy"), bytes.toByteArray());
    }

    @ParameterizedTest
    @CsvSource({
        "|i1, ff, -1",
        "|u1, ff, 255",
        ">i2, fffe, -2",
        "<u4, ffffffff, 4294967296",
        ">f2, c000, -2",
        ">f4, 3fc00000, 1.5",
        "<f8, 000000000000f83f, 1.5",
        "<u8, ffffffffffffffff, 0x1p64",
        ">i8, 1000001000000001, 0x1.000002p60"
    })
    void eachEncodingRoundsOnceToFloat(String description, String hex, double expected) throws IOException {
        assertEquals(
                expected,
                read(file("'" + description + "'", false, "()", hex), DType.F32).get(0));
    }

    @Test
    void fortranOrderIsTurnedAround() throws IOException {
        NdArray array = read(file("'|u1'", true, "(2, 3, 2)", "0006020804" + "0a01070309050b"), DType.F64);
        assertEquals(List.of(2L, 3L, 2L), array.shape());
        assertArrayEquals(IntStream.range(0, 12).asDoubleStream().toArray(), values(array));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "'<f4'; (2,); 00000000; it is truncated",
                "'<f4'; (1,); 0000000000; data follows",
                "'<f4'; (99999999999, 99999999999); 00; it is truncated",
                "'<c8'; (1,); 00; complex numbers",
                "[('a', '<f4')]; (1,); 00; records",
                "'<f4'; (-1,); 00; no valid 'shape'"
            })
    void faultsAreNamed(String description, String shape, String hex, String cause) throws IOException {
        Path file = file(description, false, shape, hex);
        String message =
                assertThrows(FormatException.class, () -> read(file, DType.F32)).getMessage();
        assertTrue(message.startsWith(file.toString()) && message.contains(cause), message);
    }

    @Test
    void whatIsWrittenReadsBackAndNoPrefixOfItDoes() throws IOException {
        NdArray array = NdArray.allocate(List.of(1L, 2L), DType.F16);
        array.set(1, 0.5);
        Path file = folder.resolve("a.npy");
        WholeFile.write(file, new ArrayWriter(array, false)::writeNpy);
        byte[] bytes = Files.readAllBytes(file);
        assertEquals(4, bytes.length % 64);
        assertArrayEquals(new double[] {0, 0.5}, values(read(file, DType.F16)));
        for (int length = 0; length < bytes.length; length++) {
            Path cut = Files.write(folder.resolve(length + ".npy"), Arrays.copyOf(bytes, length));
            assertThrows(FormatException.class, () -> read(cut, DType.F16));
        }
    }

    @Test
    void otherProgramsFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Needs.sharedData("npy"))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".npy")).toList()) {
                String name = file.getFileName().toString();
                if (name.matches("(unicode|.*complex).*")) {
                    assertThrows(FormatException.class, () -> read(file, DType.F64));
                } else if (name.contains("2x3_")) {
                    assertArrayEquals(
                            name.contains("forder") ? new double[] {0, 2, 4, 1, 3, 5} : new double[] {0, 1, 2, 3, 4, 5},
                            values(read(file, DType.F64)),
                            name);
                } else if (name.startsWith("example_f64_big")) {
                    assertArrayEquals(
                            values(read(file.resolveSibling(name.replace("big", "little")), DType.F64)),
                            values(read(file, DType.F64)),
                            name);
                } else {
                    assertTrue(read(file, DType.F64).length() > 0, name);
                }
            }
        }
    }
}
