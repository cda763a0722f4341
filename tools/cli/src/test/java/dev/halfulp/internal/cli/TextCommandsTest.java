package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.halfulp.testing.Letters;
import dev.halfulp.testing.Subprocess;
import dev.halfulp.text.Embedder;
import dev.halfulp.text.Reranker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextCommandsTest {
    @TempDir
    Path folder;

    /** A tilde stands for the folder. */
    private String[] words(String command) {
        return Stream.of(command.split(" "))
                .map(word -> word.replace("~", folder + "/"))
                .toArray(String[]::new);
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    @Test
    void tokenizesEachRowOfATableOrEachLine() throws IOException {
        Letters.tokenizer(folder);
        write("t.csv", "id,text\n1,\"a, b\"\n2,\"\"\n");
        assertEquals("3 4 0 5 2\n3 2\n", Cli.output(words("tokenize --tokenizer ~ --data ~t.csv --text-column text")));
        write("t.txt", "a\nb c\n");
        assertEquals("3 4 2\n3 5 6 2\n", Cli.output(words("tokenize --tokenizer ~tokenizer.json --data ~t.txt")));
        Cli.assertRefused(2, "--text-column must name", words("tokenize --tokenizer ~ --data ~t.csv"));
        Cli.assertRefused(2, "no such file", words("tokenize --tokenizer ~none.json --data ~t.txt"));
    }

    @Test
    void embedsSeveralChunksInOrderAsRowsOfF32() throws IOException {
        Letters.embedder(folder);
        List<String> texts = IntStream.range(0, 8500)
                .mapToObj(k -> Integer.toString(k * 7919 % 8500, 36) + "x".repeat(k % 3))
                .toList();
        Files.write(folder.resolve("t.txt"), texts);
        Cli.output(words("embed --model ~ --data ~t.txt --device cpu -o ~v.npy"));
        byte[] file = Files.readAllBytes(folder.resolve("v.npy"));
        assertTrue(new String(file, 0, 128, ISO_8859_1).matches("(?s).*f4'.*\\(8500, 64\\).*"));
        try (Device device = Device.open("cpu");
                Embedder embedder = Embedder.load(device, folder)) {
            for (int row : new int[] {0, 1, 8191, 8192, 8499}) {
                var written = new float[64];
                ByteBuffer.wrap(file, file.length - (8500 - row) * 256, 256)
                        .order(ByteOrder.nativeOrder())
                        .asFloatBuffer()
                        .get(written);
                assertArrayEquals(embedder.embed(texts.get(row))[0], written);
            }
        }
    }

    @Test
    void anIndexOfTheVectorsFindsEachTextByItsId() throws IOException {
        Letters.embedder(folder);
        write("t.csv", "name,text\nfirst,pear\nsecond,quince\nthird," + "apple".repeat(20) + "\n");
        write("q.txt", "quince\n");
        Subprocess embedded =
                Cli.run(words("embed --model ~ --data ~t.csv --text-column text --id-column name -o ~v.parquet"));
        assertTrue(embedded.err().contains("line 4: cut the row at 80 tokens"), embedded.err());
        Cli.output(words("embed --model ~model.onnx --data ~q.txt --role query -o ~q.npy"));
        Cli.output(words("index --base ~v.parquet --id-column id --metric dot -o ~v.index"));
        assertTrue(
                Cli.output(words("knn --index ~v.index --queries ~q.npy -k 1")).contains("second"));
    }

    @Test
    void aMissingTextNamesItsRowAndLeavesNoOutput() throws IOException {
        Letters.embedder(folder);
        try (OutputStream out = Files.newOutputStream(folder.resolve("t.parquet"));
                TableWriter table =
                        DataFiles.writer(out, Format.PARQUET, List.of(new Field("text", Field.Kind.TEXT)))) {
            table.text("pear").text(null).finish();
        }
        Cli.assertRefused(
                2,
                "row 1: the text in column 'text' is missing",
                words("embed --model ~ --data ~t.parquet --text-column text -o ~v.npy"));
        assertFalse(Files.exists(folder.resolve("v.npy")));
    }

    @Test
    void scoresEachPairAsTheLibraryDoes() throws IOException {
        Letters.folder("crossencoder-script", folder);
        write("p.csv", "id,t,q\n=x,quince,fruit\n");
        String output = Cli.output(words("rerank --model ~ --data ~p.csv --columns q,t --id-column id"));
        assertTrue(output.startsWith("id,score\n'=x,"), output);
        try (Device device = Device.open("cpu");
                Reranker reranker = Reranker.load(device, folder)) {
            assertEquals(
                    reranker.score("fruit", "quince")[0],
                    Float.parseFloat(output.substring(output.lastIndexOf(',') + 1)));
        }
    }

    @Test
    void anEmbedderIsNoReranker() throws IOException {
        Letters.embedder(folder);
        write("p.csv", "q,t\na,b\n");
        Cli.assertRefused(2, "must be a cross-encoder", words("rerank --model ~ --data ~p.csv --columns q,t"));
        Cli.assertRefused(2, "two columns", words("rerank --model ~ --data ~p.csv --columns q"));
    }
}
