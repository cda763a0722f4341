package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as other programs write them, which are easy to misread in silence. */
class UsersFilesTest {
    /** Ranks the rows of the file {@code base} by their first number. */
    private static final String KNN = "knn --base ~base --queries ~first -k 9 --metric dot";

    private static final String PREDICT = "predict --model ~model --data ~base";

    @TempDir
    Path folder;

    @BeforeEach
    void commonFiles() throws IOException {
        write("first", "1.0,0.0\n");
        write("model", "solver_type L2R_L2LOSS_SVR\nnr_class 2\nnr_feature 2\nbias -1\nw\n1\n10\n");
    }

    private void write(String name, String text) throws IOException {
        write(name, text, UTF_8);
    }

    private void write(String name, String text, Charset charset) throws IOException {
        Files.write(folder.resolve(name), text.getBytes(charset));
    }

    private void writeNpy(String name, String type, String shape, String bytes) throws IOException {
        String header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
        write(name, "\223NUMPY\1\0" + (char) header.length() + "\0" + header + bytes, ISO_8859_1);
    }

    /** A tilde stands for the folder. */
    private String[] words(String command) {
        return Stream.of((command + " --device reference").split(" "))
                .map(word -> word.replace("~", folder + "/"))
                .toArray(String[]::new);
    }

    private Subprocess run(String command) {
        Subprocess result = Cli.run(words(command));
        assertEquals(0, result.status(), result.err());
        return result;
    }

    private List<String> ids(String options) {
        return run(KNN + options)
                .out()
                .lines()
                .skip(1)
                .map(hit -> hit.split(",", -1)[2])
                .toList();
    }

    private void assertPrints(String out, String note, String command) {
        Subprocess result = run(command);
        assertEquals(out, result.out());
        assertTrue(note.isEmpty() ? result.err().isEmpty() : result.err().contains(note), result.err());
    }

    private void assertRefused(String cause, String command) {
        Cli.assertRefused(2, cause, words(command));
    }

    @Test
    void anIdInAnotherEncodingNeedsItsName() throws IOException {
        write("base", "name,a,b\nMayer,3,0\nMüller,2,0\nMöller,1,0\n", ISO_8859_1);
        for (String command : List.of(KNN, PREDICT)) {
            assertRefused("base, line 3: the id 'M?ller'", command + " --id-column name");
            assertRefused("--encoding", command + " --id-column name");
        }
        assertEquals(List.of("Mayer", "Müller", "Möller"), ids(" --id-column name --encoding windows-1252"));
        assertEquals(List.of("0", "1", "2"), ids(" --columns a,b"));
        assertRefused("no character set 'klingon'", KNN + " --encoding klingon");

        write("base", "the 2.0 0.0\ncafé 1.0 0.0\n", ISO_8859_1);
        assertRefused("base, line 2: the id 'caf?'", KNN);
        assertEquals(List.of("the", "café"), ids(" --encoding latin1"));
    }

    @Test
    void bytesThatNothingPrintsAreHarmless() throws IOException {
        write("base", "name,a,b\n\ufffd\ud800\udc00,1,0\n");
        write("first", "Größen\nid,x,y\nMüller,1,0\n", ISO_8859_1);
        assertEquals(List.of("\ufffd\ud800\udc00"), ids(" --id-column 0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkGoesBeforeTheOption(String charset) throws IOException {
        write("base", "\ufeffname,a,b\nMüller,1,0\n", Charset.forName(charset));
        assertEquals(List.of("Müller"), ids(" --id-column name --encoding windows-1252"));
    }

    @Test
    void noIdOrLabelReachesASpreadsheetAsAFormula() throws IOException {
        write("base", "name,a,b\n=1+1,7,0\n@SUM(A1),6,0\n-7,5,0\n+A1,4,0\n-inf,3,0\n-1.5e3,2,0\n-,1,0\n");
        assertEquals(List.of("'=1+1", "'@SUM(A1)", "-7", "'+A1", "'-inf", "-1.5e3", "-"), ids(" --id-column name"));
        assertEquals(
                List.of("=1+1", "@SUM(A1)", "-7", "+A1", "-inf", "-1.5e3", "-"), ids(" --id-column name --raw-ids"));

        write("base", "name,a,b\n=1+1,1,0\nb,-1,0\n");
        write("model", "solver_type L2R_LR\nnr_class 2\nlabel =A1 -1\nnr_feature 2\nbias -1\nw\n1\n0\n");
        assertPrints("id,label\n'=1+1,'=A1\nb,-1\n", "--raw-ids", PREDICT + " --id-column name");
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "=>",
            quoteCharacter = '|',
            value = {
                "name,a,b/x,3,0/#5,2,0/y,1,0 => x #5 y",
                "name,a,b/#5,3,0/x,2,0 => #5 x",
                "7,3,0/#5,2,0/#N,1,0 => 7 #5 #N",
                "name;a;b/#f00;2,5;0/#0f0;1,5;0 => #f00 #0f0",
                "#f00 2 0/#0f0 1 0 => #f00 #0f0",
                "#name,a,b/x,3,0/# it's \"a note, 1/# one, two, three/y,1,0 => x y"
            })
    void aLineOfTheTablesShapeIsARow(String text, String ids) throws IOException {
        write("base", text.replace('/', '\n'));
        assertEquals(List.of(ids.split(" ")), ids(" --id-column 0"));
    }

    @Test
    void aRowOfNumbersThatIsCommentedOutStaysOut() throws IOException {
        write("x", "#9.5,9\n1.5,2\n#9.5,9\n3,4\n");
        assertPrints("10.5\n", "took line 3 as a comment", "eval sum(x) x=~x");
        assertPrints("6.0\n", "took line 3 as a comment", "eval sum(x) x=~x --columns 1");
    }

    @Test
    void headersWithTheSameNamesPairByName() throws IOException {
        write("base", "name,a,b\nx,1.0,9.0\ny,9.0,1.0\n");
        for (String query : List.of("name,b,a\nq,0,1\n", "B,A\n0,1\n", "b,extra,name,a\n0,5,q,1\n")) {
            write("first", query);
            assertEquals(List.of("y", "x"), ids(" --id-column name"));
        }
        write("first", "b,a\n0,1\n");
        assertEquals(List.of("x", "y"), ids(" --id-column name --query-columns b,a"));
        write("first", "name,b,c\nq,0,1\n");
        assertRefused("the column 'b' at another position", KNN + " --id-column name");
        write("first", "a,c\n0,1\n");
        assertEquals(List.of("x", "y"), ids(" --id-column name"));

        write("x", "a,b\n1,2\n3,4\n");
        write("y", "B,A\n20,10\n40,30\n");
        assertPrints("11.0,22.0\n33.0,44.0\n", "by name", "eval x+y x=~x y=~y");
        write("mean", "b,a\n9,1\n");
        assertPrints("label\n0.0\n-72.0\n", "by name", PREDICT + " --columns a,b --transform x-m m=~mean");
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "=>",
            value = {
                ",a,b/0,1.5,2.5/1,3.5,4.5 => 12.0 => as row labels",
                "\"\",\"a\",\"b\"/\"r1\",1.5,2.5/\"r2\",3.5,4.5 => 12.0 => as row labels",
                ",Unnamed: 0,a,b/0,7,1.5,2.5/1,8,3.5,4.5 => 12.0 => as row labels",
                ",0,1/0,1.5,2.5/1,3.5,4.5 => 12.0 => as row labels",
                "\"a\" \"b\"/\"1\" 1.5 2.5/\"2\" 3.5 4.5 => 12.0 => as row labels"
            })
    void theLabelsOfADataFrameAreNoData(String text, String sum, String note) throws IOException {
        write("x", text.replace('/', '\n'));
        assertPrints(sum + "\n", note, "eval sum(x) x=~x");
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "=>",
            value = {
                "0,1,2/1.5,2.5,0.5/3.5,4.5,0.5 => --header yes => 13.0 => --header no => 16.0",
                "0/1.5/2.5 => --header yes => 4.0 => --header no => 4.0",
                "a b/1 1.5 2.5/2 3.5 4.5 => --header yes => 12.0 => --columns 0-2 => 15.0",
                "1,5/2,25 => --decimal , => 3.75 => --delimiter , => 33.0"
            })
    void aDoubtfulTableNamesTheOptionsThatDecide(String text, String one, String sum, String other, String otherSum)
            throws IOException {
        write("x", text.replace('/', '\n'));
        assertRefused(one, "eval sum(x) x=~x");
        assertRefused(other, "eval sum(x) x=~x");
        assertEquals(sum + "\n", run("eval sum(x) x=~x " + one).out());
        assertEquals(otherSum + "\n", run("eval sum(x) x=~x " + other).out());
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "=>",
            value = {
                "x,1.5,1/y,2,4/Total,3.5,5 => 8.5",
                "x,1.5,1/y,2,4/Gesamt:,3.5,5/,,/Source: a survey => refused",
                "x,1.5,1/y,2,4/SUMME,3.5,5/,,/# the end => 8.5",
                "x,1.5,1/y,2,4/Both regions,3.5,5 => doubtful",
                "x,1.5,1/y,2,4/,3.5,5 => doubtful",
                "x,1.5,1/y,2,4/Total,3.5,5/Average,1.75,2.5 => doubtful",
                "x,1,0/y,0,1/z,1,1 => 4.0",
                "average,1.5,1/good,2,4/average,1,1 => 10.5",
                "total,1.5,1/totality,2,4 => 8.5"
            })
    void aRowOfTotalsIsNeverData(String rows, String sum) throws IOException {
        write("x", ("name,a,b/" + rows).replace('/', '\n'));
        String command = "eval sum(x) x=~x --columns a,b";
        if (sum.equals("doubtful")) {
            assertRefused("--totals yes", command);
            assertPrints("8.5\n", "a row of totals", command + " --totals yes");
            assertTrue(Double.parseDouble(run(command + " --totals no").out()) >= 17);
        } else if (sum.equals("refused")) {
            assertRefused("line 6", command);
        } else {
            assertEquals(sum + "\n", run(command).out());
        }
    }

    @Test
    void aColumnIsFoundInAnotherLetterCaseUnlessThatIsAGuess() throws IOException {
        write("x", "NAME,Ab,aB,C\nx,1.5,2,4\n");
        assertEquals("6.0\n", run("eval sum(x) x=~x --columns aB,c").out());
        assertRefused("no column is named 'ab'", "eval x x=~x --columns ab");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a,b\n6.5,1\n\"1,250.25\",2\n", "a;b\n6,5;1\n1.250,25;2\n7,5;3\n8,5;4\n", "a;b\n6,5;1\n1 250;2\n"
            })
    void groupedThousandsAreRefusedAsSuch(String text) throws IOException {
        write("x", text);
        assertRefused("without marks between their thousands", "eval x x=~x");
    }

    @Test
    void rowLabelsCanBeAskedFor() throws IOException {
        write("base", ",a,b\n5,1.5,2.5\n7,3.5,4.5\n");
        assertEquals("24.0\n", run("eval sum(x) x=~base --columns 0-2").out());
        assertEquals(List.of("7", "5"), ids(" --id-column 0"));
        assertEquals(List.of("1", "0"), ids(""));
    }

    @Test
    void libsvmIndicesMayCountFromZero() throws IOException {
        write("base", "1 0:1 1:1\n0 1:1\n");
        assertRefused("line 1: '0:1' is not index:value with an index above 0; pass --zero-based", PREDICT);
        assertPrints("label\n11.0\n10.0\n", "", PREDICT + " --zero-based");
        assertEquals(List.of("0", "1"), ids(" --zero-based"));
        write("base", "# Column indices are zero-based\n1 1:1\n");
        assertPrints("label\n10.0\n", "", PREDICT);
        write("base", "# Column indices are one-based\n1 1:1\n");
        assertPrints("label\n1.0\n", "count from 1", PREDICT + " --zero-based");
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "=>",
            value = {
                "3 2/cat 3.0 2.0/new york 2.0 4.0/dog 1.0 6.0 => cat/new york/dog",
                "2 2/new  york 2.0 4.0/apollo 11 1.0 6.0 => new  york/apollo 11",
                "new york 3.0 4.0/cat 2.0 1.0/. . . 1.0 0.5 => new york/cat/. . ."
            })
    void aWordMayHoldSpaces(String text, String ids) throws IOException {
        write("base", text.replace('/', '\n'));
        assertEquals(List.of(ids.split("/")), ids(""));
    }

    @Test
    void aNumberTooManyIsNoPartOfAWord() throws IOException {
        write("base", "2 2\ncat 1.0 2.0\ndog 1.5 2.0 3.0\n");
        assertRefused("line 3: the row has 3 numbers after its word, not 2", KNN);
    }

    @Test
    void sparseRowsThatWouldFillTheMemoryAreRefusedFirst() throws IOException {
        write("wide", "1 1:1 16000000:1\n".repeat(200));
        Subprocess result = Subprocess.java(
                Map.of(),
                List.of("-Xmx64m", "-XX:MaxDirectMemorySize=64m"),
                Main.class,
                words("knn --base ~wide --queries ~wide -k 1 --metric dot"));
        assertEquals(2, result.status(), result.err());
        assertTrue(result.err().contains("200 rows of 16000000 numbers would take 12800 MB"), result.err());
    }

    @Test
    void otherFormatsAreNamed() throws IOException {
        Map<String, String> names = Map.of(
                "2 2\ncat \232\231\231>333?\ndog \315\314\314=fff?\n", "word2vec's binary format",
                "[{\"id\": 1, \"v\": [1.0, 2.0]}, {\"id\": 2, \"v\": [3.0, 4.0]}]\n", "JSON",
                "[\n  [1.0, 2.0]\n]\n", "JSON",
                "ARROW1\0", "Arrow",
                "\200\4\225", "pickle",
                "1\0,\0002\0", "UTF-16 with no byte-order mark");
        for (Map.Entry<String, String> format : names.entrySet()) {
            write("base", format.getKey(), ISO_8859_1);
            assertRefused(format.getValue(), KNN);
            assertRefused(format.getValue(), KNN + " --format word2vec");
            assertRefused(format.getValue(), "eval x x=~base");
        }
        for (String name : List.of("x.npz", "x.npy")) {
            try (var archive = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
                archive.putNextEntry(new ZipEntry("arr_0.npy"));
            }
            assertRefused("a NumPy .npz archive", "eval x x=~" + name);
        }
        for (String header : List.of("[m],[s]", "PAR1,PAR2", "{\"units\": \"m\"}\na,b")) {
            write("base", header + "\n1.5,2\n");
            assertEquals("3.5\n", run("eval sum(x) x=~base").out());
        }
        write("base", "2 2\nnaïve é 2 0\nü 1 0\n");
        assertEquals(List.of("naïve é", "ü"), ids(""));
    }

    @Test
    void booleansAreZeroAndOneInTheTypeOfTheOtherFiles() throws IOException {
        writeNpy("mask.npy", "|b1", "(3,)", "\1\0\377");
        write("x", "0.1\n0.2\n0.3\n");
        assertPrints("1.0\n0.0\n1.0\n", "", "eval m m=~mask.npy");
        assertPrints("0.033333335\n0.0\n0.1\n", "", "eval m*x/3 m=~mask.npy x=~x");
    }

    @Test
    void aNumberThatDoesNotFitItsTypeIsNoted() throws IOException {
        write("x", "1\n3e180\n4e180\n");
        assertPrints("Infinity\n", "x, line 2: '3e180' does not fit f32", "eval max(x) x=~x");
        assertPrints("4.0E180\n", "", "eval max(x) x=~x --dtype f64");
        write("x", "0.000\n-inf\n0e99\n1e-60\n");
        assertPrints("0.0\n", "line 4: '1e-60' does not fit f32, and became 0.0", "eval max(x) x=~x");
        writeNpy("x.npy", ">u4", "(1,)", "\0\1\0\0");
        assertPrints("Infinity\n", "'65536.0' does not fit f16", "eval x x=~x.npy --dtype f16");
        assertPrints("Infinity\nNaN\n", "'1e50' does not fit f32", "eval x*w x=~first w=1e50");
        assertPrints("1.0E50\n", "", "eval sum(x)*1e50 x=~first");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0x1p-1070, 0x1p-600, 1, 0x1p600, 0x1p1020})
    void aStandardDeviationThatFitsIsFoundAtAnyScale(double unit) throws IOException {
        write("x", 3 * unit + ",1.0\n" + 7 * unit + ",1.0\n");
        assertPrints(2 * unit + "\n", "", "eval std(x) x=~x --dtype f64 --columns 0");
        assertPrints(2 * unit + "\n0.0\n", "", "eval std(x,axis=0) x=~x --dtype f64");
    }

    @Test
    void scoresThatDoNotFitAreNoted() throws IOException {
        write("base", "3e20,0.0\n2.0,0.0\n");
        String command = "knn --base ~base --queries ~first --metric l2 -k ";
        assertTrue(run(command + 2).err().contains("scores do not fit f32"));
        assertFalse(run(command + 1).err().contains("fit"));
    }

    @Test
    void twoClassesOfCrammerAndSingerAreToldApartByTheFirstMargin() throws IOException {
        write("model", "solver_type MCSVM_CS\nnr_class 2\nlabel 5 7\nnr_feature 1\nbias -1\nw\n0.5 -0.5\n");
        write("base", "5 1:1\n7 1:-1\n7\n");
        assertPrints("label\n5\n7\n7\n", "", PREDICT);
    }
}
