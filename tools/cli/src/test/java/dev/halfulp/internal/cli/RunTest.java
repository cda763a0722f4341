package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
    @TempDir
    Path folder;

    private Path results() {
        return folder.resolve("a/results");
    }

    /** Each of its inputs is also an output. */
    private String model(DataType type, List<String> names, long... shape) throws IOException {
        var writer = new ModelWriter();
        names.forEach(name -> writer.output(writer.input(name, type, shape), type));
        return Files.write(folder.resolve("m.onnx"), writer.toBytes()).toString();
    }

    private String npy(String type, String order, String shape, String hex) throws IOException {
        String header = "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
        String contents = "\u0093NUMPY\1\0" + (char) header.length() + "\0" + header
                + new String(HexFormat.of().parseHex(hex), ISO_8859_1);
        return Files.writeString(folder.resolve("x.npy"), contents, ISO_8859_1).toString();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            INT64,  <i8, 0100000000002000ffffffffffffffff, <i8, 0100000000002000ffffffffffffffff
            INT64,  >i2, 0102fffe,                         <i8, 0201000000000000feffffffffffffff
            INT32,  <f4, 00004040000080bf,                 <i4, 03000000ffffffff
            BOOL,   |b1, 0100,                             <b1, 0100
            F32,    <f8, 9a9999999999b93f000000000000f0ff, <f4, cdcccc3d000080ff
            F16,    |u1, 0102,                             <f2, 003c0040
            F64,    |b1, 0100,                             <f8, 000000000000f03f0000000000000000
            STRING, >U2, 0001f34e000000610000006200000000, <U2, 4ef30100610000006200000000000000
            """)
    void anArrayTakesTheTypeOfItsInput(DataType type, String given, String bytes, String written, String expected)
            throws IOException {
        Cli.output(
                "run",
                model(type, List.of("x"), -1),
                "x=" + npy(given, "False", "(2,)", bytes),
                "-o",
                results().toString());
        byte[] file = Files.readAllBytes(results().resolve("x.npy"));
        int start = file.length - expected.length() / 2;
        assertTrue(new String(file, 0, start, ISO_8859_1)
                .contains("'" + written + "', 'fortran_order': False, 'shape': (2,)"));
        assertArrayEquals(HexFormat.of().parseHex(expected), Arrays.copyOfRange(file, start, file.length));
    }

    @Test
    void otherLayoutsAndTablesAreRead() throws IOException {
        String model = model(DataType.INT32, List.of("x"), -1, 3);
        String text =
                Files.writeString(folder.resolve("x.csv"), "1,3,5\n2,4,6\n").toString();
        for (String file : List.of(text, npy("|u1", "True", "(2, 3)", "010203040506"))) {
            assertEquals(
                    results().resolve("x.npy") + " int32 (2, 3)\n",
                    Cli.output("run", model, "x=" + file, "-o", results().toString()));
            assertEquals(
                    "1.0,3.0,5.0\n2.0,4.0,6.0\n",
                    Cli.output("eval", "x", "x=" + results().resolve("x.npy")));
        }
    }

    @Test
    void whatDoesNotFitIsRefusedAndNothingIsWritten() throws IOException {
        String model = model(DataType.INT32, List.of("x"), 1);
        String out = "--output=" + results();
        Cli.assertRefused(
                2, "'4294967295' is not one", "run", model, "x=" + npy("<u4", "False", "(1,)", "ffffffff"), out);
        Cli.assertRefused(2, "the input 'x' must be", "run", model, "x=" + npy("|u1", "False", "(2,)", "0102"), out);
        Cli.assertRefused(2, "'0.5' is not one", "run", model, "x=0.5", out);
        Cli.assertRefused(2, "the model's inputs are 'x'", "run", model, "y=1", out);
        Cli.assertRefused(2, "given twice", "run", model, "x=1", "x=2", out);
        Cli.assertRefused(2, "with -o", "run", model, "x=1");
        assertFalse(Files.exists(results()));
    }

    @Test
    void noNameLeadsOutOfTheFolder() throws IOException {
        List<String> names =
                List.of("../up", folder + "/absolute", "a/b", "a_b", "A_B", "..", "new\nline", "\u00e9".repeat(300));
        String model = model(DataType.F32, names);
        Cli.output(Stream.concat(
                        Stream.of("run", model, "-o", results().toString()),
                        names.stream().map(name -> name + "=" + names.indexOf(name)))
                .toArray(String[]::new));
        try (Stream<Path> all = Files.walk(folder)) {
            List<Path> written =
                    all.filter(file -> file.toString().endsWith(".npy")).toList();
            assertEquals(names.size(), written.size());
            written.forEach(file -> assertEquals(results(), file.getParent()));
        }
        assertEquals("3.0\n", Cli.output("eval", "x", "x=" + results().resolve("a_b.npy")));
    }

    @Test
    void anOutputIsNotWrittenThroughALink() throws IOException {
        Files.createSymbolicLink(Files.createDirectories(results()).resolve("x.npy"), folder.resolve("outside"));
        Cli.assertRefused(
                2,
                "it is a link",
                "run",
                model(DataType.F32, List.of("x")),
                "x=1",
                "-o",
                results().toString());
    }

    @Test
    void withNoArraysItDescribesTheModel() throws IOException {
        assertEquals(
                "input x bool (?, 3)\noutput x bool any\n",
                Cli.output("run", model(DataType.BOOL, List.of("x"), -1, 3)));
    }
}
