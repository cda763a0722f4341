package dev.halfulp.internal.formats.files;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.table.RowFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON Lines, compressed files, folders of parts, and files that change. */
class TablesTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        try (OutputStream out = name.endsWith(".gz")
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
            out.write(text.replace('/', '\n').replace('\'', '"').getBytes(UTF_8));
        }
        return file;
    }

    /** The names of the columns, and then the numbers. */
    private static String read(Path path, String... columns) {
        try (Input input = Input.open(path.toString())) {
            RowFile file = DataFiles.rows(input, ReadOptions.detect(_ -> {}).withMissingAsNaN());
            file.choose(List.of(columns), Optional.empty());
            return file.columnNames()
                    + Arrays.toString(file.read(Integer.MAX_VALUE, DType.F32)
                                    .values()
                                    .data()
                                    .toArray(JAVA_FLOAT))
                            .replace(".0", "");
        }
    }

    private static void assertRefused(String cause, Path path, String... columns) {
        String message =
                assertThrows(FormatException.class, () -> read(path, columns)).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            t.csv.gz   | a,b/1,2/3,4                                      | [a, b][1, 2, 3, 4]
            t.jsonl    | {'a':1,'b':true}/{'b':null,'a':3}/{'a':NaN}      | [a, b][1, 1, 3, NaN, NaN, NaN]
            t.jsonl.gz | {'v':null}//{'p':{'x':1.5},'v':[1,2]}/           | [v[0], v[1], p.x][NaN, NaN, NaN, 1, 2, 1.5]
            t          | [1, 2]/[3, 4]                                    | [value[0], value[1]][1, 2, 3, 4]
            t.csv      | x/1//3//                                         | [x][1, NaN, 3]
            """)
    void isRead(String name, String text, String expected) throws IOException {
        assertEquals(expected, read(write(name, text)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {'v':[1,2]}/{'v':[]}   | line 2: the field 'v' has 0 values, where others have 2
            {'a':1}/{'a':'x'}      | line 2: the field 'a' holds text
            {'a':1}/{'a':2         | line 2: it is not JSON Lines
            [{'a':1},{'a':2}]      | an array of records
            {'a':1,'a':2}           | Duplicate field
            {'a':[[1]]}            | lists of lists
            """)
    void faultsOfJsonAreNamed(String text, String cause) throws IOException {
        assertRefused(cause, write("t.jsonl", text));
    }

    @Test
    void lineEndsThatWereDoubledAreNoMissingValues() throws IOException {
        assertEquals("[x][1, 3]", read(write("t.csv", "x\r\r\n1\r\r\n3\r\r\n")));
    }

    @Test
    void thePartsOfAFolderAreOneTableWithTheColumnsOfItsFolders() throws IOException {
        write("t/_SUCCESS", "");
        write("t/README.md", "Words");
        write("t/k=10/part-0.csv", "b,a/6,5");
        write("t/k=9/part-0.csv", "a,b/");
        write("t/k=9/part-1.csv.gz", "a,b/1,2/3,4");
        write("t/k=__HIVE_DEFAULT_PARTITION__/part-0.csv", "a,b/7,8");
        Path table = folder.resolve("t");
        assertEquals("[a, b, k][1, 2, 9, 3, 4, 9, 5, 6, 10, 7, 8, NaN]", read(table));
        assertEquals("[b, k, a][2, 9, 1, 4, 9, 3, 6, 10, 5, 8, NaN, 7]", read(table, "b", "k", "a"));
        write("t/k=11/part-0.csv", "a,b,c/1,2,3");
        assertRefused("columns that the folder's first file lacks", table);
        write("t/k=11/part-0.csv", "a,c/1,2");
        assertRefused("it has no column 'b'", table);
        write("t/k=11/part-1.jsonl", "{'a':1}");
        assertRefused("files of csv and jsonl", table);
    }

    @Test
    void aTableThatKeepsOldRowsIsRefusedFromAboveAndFromWithin() throws IOException {
        write("t/data/k=1/part-0.csv", "a/1");
        write("t/metadata/00001.metadata.json", "{}");
        for (String name : List.of("", "t", "t/data", "t/data/k=1")) {
            assertRefused("an Iceberg table", folder.resolve(name));
        }
    }

    @Test
    void aCompressedFileThatIsCutShortIsRefused() throws IOException {
        Path file = write("t.csv.gz", "a,b/" + "1,2/".repeat(99));
        byte[] whole = Files.readAllBytes(file);
        assertRefused("it is truncated", Files.write(file, Arrays.copyOf(whole, whole.length - 9)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.csv", "t.npy"})
    void aFileThatIsOverwrittenWhileItIsReadIsNamed(String name) throws IOException {
        Path path = folder.resolve(name);
        var zeros = new ArrayWriter(NdArray.allocate(List.of(100_000L, 8L), DType.F32), false);
        WholeFile.write(path, name.endsWith("npy") ? zeros::writeNpy : zeros::writeText);
        try (Input input = Input.open(path.toString())) {
            RowFile file = DataFiles.rows(input, ReadOptions.detect(_ -> {}));
            file.choose(List.of(), Optional.empty());
            file.read(10, DType.F32);
            Files.write(path, new byte[1]);
            assertEquals(
                    path + ": it was changed while it was being read",
                    assertThrows(FormatException.class, () -> file.read(Integer.MAX_VALUE, DType.F32))
                            .getMessage());
        }
    }

    @Test
    void damagedJsonIsReadOrRefusedAndNothingElse() throws IOException {
        damageJson(500);
    }

    @Test
    @Tag("full")
    void muchDamagedJsonIsReadOrRefusedAndNothingElse() throws IOException {
        damageJson(50_000);
    }

    private void damageJson(int rounds) throws IOException {
        var random = new SplittableRandom(1);
        String alphabet = "0123456789{}[]:,' /.e-av";
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            char[] text = "{'a':125.25,'v':[10,200],'p':{'x':null}}/{'a':-3e10,'v':[300,40]}".toCharArray();
            for (int k = random.nextInt(3); k >= 0; k--) {
                text[random.nextInt(text.length)] = alphabet.charAt(random.nextInt(alphabet.length()));
            }
            try {
                assertFalse(read(write("t.jsonl", new String(text))).endsWith("[]"));
            } catch (FormatException _) {
                refused++;
            }
        }
        assertTrue(refused > 0 && refused < rounds, refused + " were refused");
    }
}
