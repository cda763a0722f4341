package dev.halfulp.internal.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.ReadOptions;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextArrayTest {
    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();

    private NdArray read(byte[] bytes, ReadOptions options) throws IOException {
        try (Input input =
                Input.open(Files.write(folder.resolve("t.csv"), bytes).toString())) {
            return DataFiles.array(input, options).read(DType.F64);
        }
    }

    private NdArray read(String text) throws IOException {
        return read(text.getBytes(UTF_8), ReadOptions.detect(notes::add));
    }

    private ReadOptions options(Boolean header, Character decimal, String... columns) {
        return new ReadOptions(
                Optional.empty(),
                Optional.ofNullable(header),
                Optional.empty(),
                Optional.empty(),
                Optional.ofNullable(decimal),
                List.of(columns),
                UTF_8,
                false,
                false,
                notes::add);
    }

    private static void assertHolds(NdArray array, String shape, double... values) {
        assertEquals(shape, NdArray.describe(array.shape()));
        assertArrayEquals(
                values,
                LongStream.range(0, array.length()).mapToDouble(array::get).toArray());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,-2\n3,400\n",
                "1.5,-2\r\n3,4e2",
                "1.5,-2\r3,400\r",
                "\ufeff1.5,-2\n3,400\n",
                "a,b\n1.5,-2\n3,400\n",
                "Report of 2024\n\na,b\n1.5,-2\n\n,\n3,400\n\n",
                "Report,\na,b\n1.5,-2\n3,400\n",
                "1,5;-2\n3;400,0\n",
                "sep=;\na;b\n1,5;-2\n3;400\n",
                "1.5\t-2\n3\t400\n",
                "  1.5   -2\n  3 \t 400 \n",
                "1.5, -2\n3, +400\n",
                "\"1.5\",\"-2\"\n\"3\",\"400\"\n",
                "\"1,5\",-2\n3,400\n",
                "# x,y\n1.5,-2\n3,400\n",
                "1.5,-2,\n3,400,\n",
                "0x1.8p0,\u22122\n3.,400\n",
                "1.5|-2\n3|400\n"
            })
    void aTableAsPeopleSaveIt(String text) throws IOException {
        assertHolds(read(text), "(2, 2)", 1.5, -2, 3, 400);
    }

    @Test
    void utf16AndLatin1() throws IOException {
        for (Charset charset : List.of(StandardCharsets.UTF_16, StandardCharsets.ISO_8859_1)) {
            assertHolds(read("größe\tb\n1\t2\n3\t4".getBytes(charset), options(null, null)), "(2, 2)", 1, 2, 3, 4);
        }
    }

    @Test
    void oneRowOrColumnIsAVector() throws IOException {
        assertHolds(read("1 nan -Inf"), "(3,)", 1, Double.NaN, Double.NEGATIVE_INFINITY);
        assertHolds(read("x\n1\n2\n"), "(2,)", 1, 2);
        assertEquals(List.of(folder.resolve("t.csv") + ": took line 1 as a header"), notes);
    }

    @Test
    void aRowLongerThanTheSample() throws IOException {
        NdArray array = read("1.25;".repeat(200_000));
        assertEquals(List.of(200_000L), array.shape());
        assertEquals(1.25, array.get(199_999));
    }

    @Test
    void optionsSettleWhatIsAmbiguous() throws IOException {
        assertHolds(read("0,5\n1,05\n".getBytes(UTF_8), options(null, ',')), "(2,)", 0.5, 1.05);
        assertHolds(read("0,1\n5,6\n7,8\n".getBytes(UTF_8), options(true, '.')), "(2, 2)", 5, 6, 7, 8);
        assertHolds(
                read("id,a,b\nx,1,2\ny,3,4\n".getBytes(UTF_8), options(null, null, "b", "1-1")), "(2, 2)", 2, 1, 4, 3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = "=>",
            value = {
                "1.5,2/3/4,5 => line 2: the row has 1 fields, where line 1 has 2",
                "1,2,3/4,5,6,7/8,9,0 => line 2: the row has 4 fields",
                "1,2,3/4,,6 => line 2: column 1 is empty",
                "a,b/1.5,/2.5,3/3.5,4 => line 2",
                "a,b,c/1.5,2,/3,4, => line 2: column 2 is empty",
                "x/about 1.5/2/3 => line 2: column 0 holds 'about 1.5'",
                "x/1/\"\"/3 => line 3: column 0 is empty",
                "1/2/three => line 3: column 0 holds 'three'",
                "1O/2/3 => line 1: column 0 holds '1O'",
                "\uff11/2/3 => line 1: column 0 holds",
                "NA/2/3 => line 1: column 0 holds 'NA'",
                "1/#VALUE!/3 => line 2: column 0 holds '#VALUE!'",
                "1 2 3/4 => line 2",
                "1f/2 => holds '1f'",
                "1,5;2.5/3,25;4 => line 1: column 1 holds '2.5'",
                "0,5/1,05 => pass --delimiter , or --decimal ,",
                "x/0,5/1,5 => pass --delimiter , or --decimal ,",
                "1,234 5/2,500 6 => may mark decimals or thousands",
                "a,b/ => holds no numbers"
            })
    void faultsAreNamed(String text, String cause) {
        String message = assertThrows(FormatException.class, () -> read(text.replace('/', '\n')))
                .getMessage();
        assertTrue(message.contains("t.csv") && message.contains(cause), message);
    }

    @Test
    void damagedTextIsReadOrRefusedAndNothingElse() throws IOException {
        var random = new SplittableRandom(1);
        String alphabet = "0123456789,,;;..\n\n\r\t \"#-e+xa\0é";
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            char[] text = "a;b\n1,5;2\n3;4,25\n".toCharArray();
            for (int k = random.nextInt(8); k >= 0; k--) {
                text[random.nextInt(text.length)] = alphabet.charAt(random.nextInt(alphabet.length()));
            }
            try {
                assertTrue(read(new String(text)).length() > 0);
            } catch (FormatException e) {
                refused++;
            }
        }
        assertTrue(refused > 100 && refused < 2900, refused + " were refused");
    }
}
