package dev.halfulp.internal.formats.prose;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.testing.Mutations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables here, a slash stands for a line's end. */
class ProseFileTest {
    @TempDir
    Path folder;

    private List<String> read(byte[] contents, String column, boolean quotes) throws IOException {
        Path path = Files.write(folder.resolve("texts"), contents);
        var options = new ReadOptions(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Stream.ofNullable(column).toList(),
                UTF_8,
                false,
                false,
                _ -> {});
        try (Input input = Input.open(path.toString())) {
            ProseFile file = ProseFile.open(input, options, Optional.empty(), quotes);
            return Stream.generate(file::next)
                    .takeWhile(Optional::isPresent)
                    .map(row -> row.orElseThrow().texts().getFirst())
                    .toList();
        }
    }

    private List<String> read(String contents, String column) throws IOException {
        return read(contents.replace('/', '\n').getBytes(UTF_8), column, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            id,text/1,"a, b; c"/2, #d /          ~ text ~ [a, b; c,  #d ]
            id;Text/1;a, b, c/2;1,5//            ~ text ~ [a, b, c, 1,5]
            id\ttext/1\ta, "b"; c//2\tNA         ~ text ~ [a, "b"; c, NA]
            sep=;/My notes//text;id/a;1/;/;      ~ text ~ [a]
            text/a, b/"c, ""d""\"/# e            ~ text ~ [a, b, c, "d", # e]
            id,text/1,"a/b"/2,""                 ~ text ~ [a/b, ]
            id, text/1, "a, b"/  /2, c           ~ text ~ [a, b, c]
            {"text": " a"}/{"text": ""}/         ~ text ~ [ a, ]
            id,text/                             ~ text ~ []
            1,"a, b"/2,c                         ~ 1    ~ [a, b, c]
            id,text/1,a/2,b                      ~ 1    ~ [a, b]
            "a" b, c/# d/ e//                    ~      ~ ["a" b, c, # d,  e]
            """)
    void readsEachTextAsItStands(String contents, String column, String expected) throws IOException {
        assertEquals(expected, read(contents, column).toString().replace('\n', '/'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            id,text/1,a/2,/3,c      ~ text ~ line 3: the text in column 'text' is missing
            id,text/1,a/,/3,c       ~ text ~ line 3: the text in column 'text' is missing
            id,text/1               ~ text ~ line 2: the text in column 'text' is missing
            text/a/""/c             ~ text ~ line 3: the text is missing
            a//c                    ~      ~ line 2: the text is missing
            id,text/1,a, b          ~ text ~ line 2: the row has 3 fields, where the table has 2
            id,text/1,"a/2,b        ~ text ~ the row after line 1 cannot be read: a quote
            id\ttext/1\t"a" b       ~ text ~ --no-quotes
            id,body/1,a             ~ text ~ no column is named 'text'; its header is 'id,body'
            text,text/a,b           ~ text ~ several columns are named 'text'
            x,a/y,b                 ~ 1    ~ pass --header yes or --header no
            [{"text": "a"}]/        ~      ~ JSON
            """)
    void refusesWhatIsMissingOrAmbiguous(String contents, String column, String cause) {
        String message = assertThrows(FormatException.class, () -> read(contents, column))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void decodesByTheMarkAndRefusesBadBytesOnlyInAText() throws IOException {
        String table = "note,text\r\né,a\r\nb,\"é\"\r\n";
        assertEquals(List.of("a", "é"), read(table.getBytes(UTF_16), "text", true));
        assertEquals(List.of("a", "\"é\""), read(("\ufeff" + table).getBytes(UTF_8), "text", false));
        String message = assertThrows(FormatException.class, () -> read(table.getBytes(ISO_8859_1), "text", true))
                .getMessage();
        assertTrue(message.contains("line 3") && message.contains("--encoding"), message);
    }

    @Test
    void aDamagedTableIsReadOrRefused() throws IOException {
        fuzz(500);
    }

    @Test
    @Tag("full")
    void manyMoreDamagedTablesAreReadOrRefused() throws IOException {
        fuzz(50_000);
    }

    private void fuzz(int rounds) throws IOException {
        int refused = 0;
        for (int seed = 0; seed < rounds; seed++) {
            byte[] damaged = Mutations.bytes(Mutations.of("id,text\n1,\"a, \"\"b\"\"\"\n2,c d\n3,\"e\nf\"\n", seed));
            try {
                read(damaged, seed % 3 == 0 ? null : seed % 3 == 1 ? "text" : "1", true);
            } catch (FormatException _) {
                refused++;
            }
        }
        assertTrue(refused > 0 && refused < rounds);
    }
}
