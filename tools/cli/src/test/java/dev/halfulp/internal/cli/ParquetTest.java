package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that are read were written by pyarrow; {@code make.py} beside them says what they hold. */
class ParquetTest {
    private static final String FILES = "src/test/resources/parquet/";

    @TempDir
    Path folder;

    private String[] words(String line) {
        return Arrays.stream(line.split(" "))
                .map(word -> word.replace("IN/", FILES).replace("OUT/", folder + "/"))
                .toArray(String[]::new);
    }

    private String output(String line) {
        return Cli.output(words(line));
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "snappy", "gzip", "zstd", "lz4", "brotli"})
    void readsEachCodec(String codec) {
        assertEquals("1.0,2.0\n3.0,4.0\n5.0,6.5\n", output("eval x x=IN/" + codec + ".parquet"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            half                 | 0.5 -2.0
            sepal.length         | 0.1 1.0E300
            int8                 | -128.0 127.0
            uint32               | 4.294967295E9 0.0
            uint64 --dtype f32   | 1.8446744E19 1.1529216E18
            bool                 | 1.0 0.0
            decimal              | -1.25 0.1
            point.y              | 2.0 4.0
            """)
    void roundsEachTypeOnce(String column, String values) {
        assertEquals(values.replace(' ', '\n') + "\n", output("eval x x=IN/types.parquet --columns " + column));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            uint64 | 18446744073709551615
            name   | '''=1+1'
            day    | 2024-02-29
            time   | 1970-01-01T00:00:01.500Z
            """)
    void carriesIdsAsText(String column, String id) throws IOException {
        Files.writeString(folder.resolve("q.csv"), "0.5\n");
        assertEquals(
                "query,rank,id,score\n0,0," + id + ",0.0\n",
                output("knn --base IN/types.parquet --columns half --queries OUT/q.csv -k 1 --metric l2 --id-column "
                        + column));
    }

    @Test
    void listsAreVectors() {
        assertEquals(
                "query,rank,id,score\n0,0,p,0.0\n0,1,r,2.0\n1,0,q,0.0\n1,1,r,13.0\n2,0,r,0.0\n2,1,p,2.0\n",
                output("knn --base IN/vectors.parquet --id-column sku --queries IN/vectors.parquet -k 2 --metric l2"));
        Cli.assertRefused(
                2, "row 1: column 'v' has 1 values, where other rows have 2", words("eval x x=IN/ragged.parquet"));
    }

    @Test
    void nullsAreErrorsOrNaN() {
        Cli.assertRefused(2, "row 1: column 'a' is null; --missing nan", words("eval x x=IN/nulls.parquet"));
        assertEquals(
                "1.0,NaN,NaN,NaN\nNaN,1.0,NaN,NaN\n3.0,5.0,6.0,NaN\n",
                output("eval x x=IN/nulls.parquet --missing nan"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"f32", "f64"})
    void everyValueKeepsItsPlaceAcrossBlocksAndRowGroups(String dtype) {
        String expected = IntStream.range(0, 40_000)
                .mapToObj(k -> (k == 33_333 ? "NaN,NaN" : k % 3 + ".0," + k % 11 + ".0")
                        + (k % 5 == 0 ? ",NaN" : "," + k % 7 + ".0")
                        + (k % 9001 == 9000 ? ",NaN\n" : "," + k / 100 + ".0\n"))
                .collect(Collectors.joining());
        assertEquals(expected, output("eval x x=IN/long.parquet --columns v,a,b --missing nan --dtype " + dtype));
        Cli.assertRefused(
                2, "row 33333: column 'v' is null", words("eval x x=IN/long.parquet --columns v --dtype " + dtype));
    }

    @Test
    void aDoubleThatOverflowsIsNoted() {
        Subprocess result = Cli.run(words("eval x x=IN/types.parquet --columns sepal.length --dtype f32"));
        assertEquals("0.1\nInfinity\n", result.out());
        assertTrue(result.err().contains("'1.0E300' does not fit f32"), result.err());
    }

    @Test
    void sparksTimestampsAreIds() {
        assertEquals(
                "query,rank,id,score\n0,0,2024-02-29T01:02:03,0.0\n1,0,,0.0\n",
                output(
                        "knn --base IN/bytes.parquet --columns a --id-column spark --queries IN/bytes.parquet -k 1 --metric l2"));
    }

    @Test
    void anIdThatIsNotTextIsRefused() {
        Cli.assertRefused(
                2,
                "column 'id' holds bytes that are not UTF-8",
                words(
                        "knn --base IN/bytes.parquet --columns a --id-column id --queries IN/bytes.parquet -k 1 --metric l2"));
    }

    @Test
    void whatIsNoNumberIsNamed() {
        Cli.assertRefused(2, "column 'name' holds text", words("eval x x=IN/types.parquet --columns name"));
        Cli.assertRefused(2, "column 'day' holds dates", words("eval x x=IN/types.parquet --columns day"));
        Cli.assertRefused(2, "lists of lists", words("eval x x=IN/types.parquet --columns nested"));
    }

    @Test
    void partsAreMatchedByName() throws IOException {
        assertEquals("1.0,2.0\n3.0,4.1\n", output("eval x x=IN/parts"));
        Cli.assertRefused(2, "a folder with no Parquet files", words("eval x x=OUT/"));
        Files.copy(Path.of(FILES, "none.parquet"), folder.resolve("0.parquet"));
        Files.copy(Path.of(FILES, "nulls.parquet"), folder.resolve("1.parquet"));
        Cli.assertRefused(2, "1.parquet: it has columns that the folder's first file lacks", words("eval x x=OUT/"));
        Cli.assertRefused(2, "1.parquet: it has no column 'b'", words("eval x x=OUT/ --columns a,b"));
    }

    @Test
    void aDamagedFileIsOneLine() throws IOException {
        byte[] whole = Files.readAllBytes(Path.of(FILES, "snappy.parquet"));
        Files.write(folder.resolve("bad.parquet"), Arrays.copyOf(whole, whole.length / 2));
        Cli.assertRefused(2, "truncated or damaged", words("eval x x=OUT/bad.parquet"));
        for (int at = 0; at < whole.length; at += 3) {
            byte[] changed = whole.clone();
            changed[at] ^= 0x2b;

            Path file = Files.write(folder.resolve(at + ".parquet"), changed);
            Subprocess result = Assertions.assertTimeoutPreemptively(
                    Duration.ofMinutes(1), () -> Cli.run(words("eval x x=" + file + " --device reference")));
            assertTrue(
                    result.status() == 0
                            || (result.status() == 2 && result.err().lines().count() == 1),
                    at + ": " + result.err());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 2000})
    void arraysReadBack(int width) throws IOException {
        String row = IntStream.range(0, width).mapToObj(k -> k + ".1").collect(Collectors.joining(",", "", "\n"));
        Files.writeString(folder.resolve("x.csv"), row + row.replace(".1", ".7"));
        for (String dtype : new String[] {"f32", "f64"}) {
            output("eval x/3 x=OUT/x.csv -o OUT/y.parquet --dtype " + dtype);
            assertEquals(output("eval x/3 x=OUT/x.csv --dtype " + dtype), output("eval y y=OUT/y.parquet"));
        }
    }

    @Test
    void tablesKeepTheirTextAndTheirNumbers() throws IOException {
        Files.writeString(folder.resolve("q.csv"), "0.25\n");
        output(
                "knn --base IN/types.parquet --columns half --id-column name --queries OUT/q.csv -k 2 --metric l2 -o OUT/hits.parquet");
        assertEquals("0.0,0.0625\n1.0,5.0625\n", output("eval x x=OUT/hits.parquet --columns rank,score"));
        assertEquals(
                "query,rank,id,score\n0,0,=1+1,0.0625\n0,1,\"Zo\u00eb, jr\",0.5625\n",
                output(
                        "knn --base OUT/hits.parquet --columns rank --id-column id --queries OUT/q.csv -k 2 --metric l2 --raw-ids"));
    }

    @Test
    void aFailedRunLeavesNoFile() {
        Cli.assertRefused(2, "is null", words("eval x x=IN/nulls.parquet -o OUT/y.parquet"));
        assertFalse(Files.exists(folder.resolve("y.parquet")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "darwin/aarch64/",
                "win/amd64/",
                "lib/osx-aarch64/libbrotli.dylib",
                "lib/windows-x86_64/brotli.dll"
            })
    void theCodecsOfOtherPlatformsAreAtHand(String library) {
        assertNotNull(ClassLoader.getSystemResource(library));
    }

    @Test
    void eachFieldOfAListOfStructsHasItsName() {
        assertEquals("2.0,1.0\n4.0,3.0\n6.0,5.0\n", output("eval x x=IN/structs.parquet --columns p.item,p.x"));
    }

    @Test
    void sparksVectorsMayBeDenseNullOrSparse() {
        assertEquals(
                "1.0,2.0,3.0\nNaN,NaN,NaN\n0.0,0.0,9.0\n",
                output("eval x x=IN/structs.parquet --columns ml --missing nan"));
    }
}
