package dev.halfulp.spark;

import static dev.halfulp.internal.spark.LocalSpark.column;
import static dev.halfulp.internal.spark.LocalSpark.row;
import static dev.halfulp.internal.spark.LocalSpark.table;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.testing.Letters;
import dev.halfulp.text.Embedder;
import dev.halfulp.text.TextOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextEmbedderTest {
    @TempDir
    Path folder;

    @Test
    void aSavedStageGivesTheLibrarysVectorsWithoutItsFolder() throws IOException {
        Path model = Letters.embedder(folder.resolve("model"));
        Files.writeString(model.resolve("config_sentence_transformers.json"), "{\"prompts\": {\"query\": \"q \"}}");
        List<String> texts = Arrays.asList("pear", null, "a ripe quince", "", "plum");
        Dataset<Row> rows =
                table("Body string", texts.stream().map(text -> row(text)).toArray(Row[]::new));
        TextEmbedder stage = new TextEmbedder()
                .setModelPath(model.toString())
                .setInputCol("body")
                .setTruncatedCol("cut")
                .setRole("query")
                .setPrecision("fixed16")
                .setMaxTokens(9);
        new Pipeline().setStages(new PipelineStage[] {stage}).fit(rows).save(folder + "/saved");
        try (Device device = Device.open("cpu");
                Embedder embedder = Embedder.load(
                        device, model, TextOptions.DEFAULT.withMaxTokens(9).withPrecision(Precision.FIXED16))) {
            Files.delete(model.resolve("model.onnx"));
            List<Row> results =
                    PipelineModel.load(folder + "/saved").transform(rows).collectAsList();
            assertEquals(
                    texts.stream()
                            .map(text -> text == null ? null : boxed(embedder.embedQuery(text)))
                            .toList(),
                    column(results, "embedding"));
            assertEquals(Arrays.asList(false, null, true, false, false), column(results, "cut"));
        }
    }

    private static List<Float> boxed(float[] vector) {
        return IntStream.range(0, vector.length).mapToObj(k -> vector[k]).toList();
    }

    @Test
    void refusesOnTheDriverWhatItCanAndBadBytesInTheJob() throws IOException {
        TextEmbedder stage =
                new TextEmbedder().setModelPath(Letters.embedder(folder).toString());
        assertThrows(IllegalArgumentException.class, () -> stage.transform(table("text int")));
        assertThrows(IllegalArgumentException.class, () -> stage.transform(table("text string, embedding int")));
        Dataset<Row> garbled = stage.transform(table("id int", row(1)).selectExpr("cast(X'61FF' as string) as text"));
        assertTrue(assertThrows(Exception.class, garbled::collectAsList)
                .getMessage()
                .contains("not valid UTF-8"));
        Files.writeString(folder.resolve("tokenizer.json"), "{");
        String message = assertThrows(
                        IllegalArgumentException.class,
                        () -> stage.setModelPath(folder.toString()).transform(table("text string")))
                .getMessage();
        assertTrue(message.startsWith(folder + "/tokenizer.json is not valid JSON"), message);
    }
}
