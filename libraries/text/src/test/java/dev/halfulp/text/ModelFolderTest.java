package dev.halfulp.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.testing.Letters;
import dev.halfulp.testing.Mutations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings of a folder, on a network that gives each token the vector (id, 1). "ad" has the ids 3, 4, 7 and 2. */
class ModelFolderTest {
    @AutoClose
    static final Device DEVICE = Device.open("cpu");

    @TempDir
    Path folder;

    @BeforeEach
    void writeTheNetwork() throws IOException {
        var table = new float[60];
        for (int id = 0; id < 30; id++) {
            table[2 * id] = id;
            table[2 * id + 1] = 1;
        }
        var graph = new ModelWriter();
        graph.output(
                graph.node("Gather", graph.weights(table, 30, 2), graph.input("input_ids", DataType.INT64, -1, -1)),
                DataType.F32);
        Files.write(Files.createDirectory(folder.resolve("onnx")).resolve("model.onnx"), graph.toBytes());
        Letters.tokenizer(folder);
        modules("Pooling");
        write("Pooling/config.json", "{'pooling_mode_mean_tokens': true, 'pooling_mode_cls_token': false}");
    }

    private void write(String name, String json) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), json.replace('\'', '"'));
    }

    private void modules(String... kinds) throws IOException {
        write(
                "modules.json",
                Stream.of(kinds)
                        .map(kind -> ", {'path': '%1$s', 'type': 'sentence_transformers.models.%1$s'}".formatted(kind))
                        .collect(Collectors.joining("", "[{'path': '', 'type': 'Transformer'}", "]")));
    }

    private Embedding embed(String text, Role role, TextOptions options) throws IOException {
        try (Embedder embedder = Embedder.load(DEVICE, folder, options)) {
            Embedding embedding = embedder.embed(List.of("other", text), role).getLast();
            assertEquals(embedder.dimension(), embedding.vector().length);
            return embedding;
        }
    }

    private void assertVector(String text, float... expected) throws IOException {
        assertArrayEquals(
                expected, embed(text, Role.DOCUMENT, TextOptions.DEFAULT).vector());
    }

    private void assertRefused(String cause, TextOptions options) {
        String message = assertThrows(IllegalArgumentException.class, () -> Embedder.load(DEVICE, folder, options))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'pooling_mode_mean_tokens': true} | 4
            {'pooling_mode_cls_token': true, 'pooling_mode_mean_tokens': false} | 3
            {'pooling_mode_lasttoken': true} | 2
            {'pooling_mode': 'max'} | 7
            {'pooling_mode': ['cls']} | 3
            """)
    void poolsAsTheFolderSaysUnlessTheCallerChooses(String settings, float first) throws IOException {
        write("Pooling/config.json", settings);
        assertVector("ad", first, 1);
        assertArrayEquals(
                new float[] {2, 1},
                embed("ad", Role.DOCUMENT, TextOptions.DEFAULT.withPooling(Pooling.LAST))
                        .vector());
    }

    @Test
    void normalisesIfTheFolderSaysSoOrSaysNothing() throws IOException {
        float norm = (float) Math.sqrt(17);
        modules("Pooling", "Normalize");
        assertVector("ad", 4 / norm, 1 / norm);
        Files.delete(folder.resolve("modules.json"));

        write("1_Pooling/config.json", "{'pooling_mode_cls_token': true}");
        assertVector("ad", 3 / (float) Math.sqrt(10), 1 / (float) Math.sqrt(10));
    }

    @Test
    void neverGuessesThePooling() throws IOException {
        Files.delete(folder.resolve("modules.json"));
        assertRefused("download its 1_Pooling/config.json too, or choose the pooling", TextOptions.DEFAULT);
        float norm = (float) Math.sqrt(17);
        assertArrayEquals(
                new float[] {4 / norm, 1 / norm},
                embed("ad", Role.DOCUMENT, TextOptions.DEFAULT.withPooling(Pooling.MEAN))
                        .vector());
    }

    @Test
    void aFileInTheFolderHasItsSettings() throws IOException {
        Path renamed = Files.move(folder.resolve("onnx/model.onnx"), folder.resolve("onnx/model_qint8.onnx"));
        assertVector("ad", 4, 1);
        Files.copy(renamed, folder.resolve("onnx/model_O4.onnx"));
        assertRefused("name one of", TextOptions.DEFAULT);
        try (Embedder embedder = Embedder.load(DEVICE, renamed)) {
            assertArrayEquals(new float[] {4, 1}, embedder.embed("ad")[0]);
        }
    }

    @Test
    void putsEachRolesPromptFirst() throws IOException {
        write("config_sentence_transformers.json", "{'prompts': {'query': 'f ', 'document': '', 'passage': 'k '}}");
        assertVector("ad", 6, 1);
        assertEquals(5, embed("ad", Role.QUERY, TextOptions.DEFAULT).vector()[0]);
        assertEquals(
                4,
                embed("ad", Role.QUERY, TextOptions.DEFAULT.withQueryPrompt("")).vector()[0]);
        write("config_sentence_transformers.json", "{'prompts': {'any': 'f '}, 'default_prompt_name': 'any'}");
        assertVector("ad", 5, 1);
    }

    @Test
    void leavesThePromptOutOfThePoolingIfAsked() throws IOException {
        write("config_sentence_transformers.json", "{'prompts': {'query': 'zz '}}");
        write("Pooling/config.json", "{'pooling_mode': 'mean', 'include_prompt': false}");
        assertEquals(5, embed("af", Role.QUERY, TextOptions.DEFAULT).vector()[0]);
        assertVector("ad", 4, 1);
    }

    @Test
    void cutsWhereTheFirstOfTheSettingsSaysAndTellsTheCaller() throws IOException {
        String text = "adz" + "a".repeat(600);
        assertEquals(512, embed(text, Role.DOCUMENT, TextOptions.DEFAULT).tokens());
        write("tokenizer_config.json", "{'model_max_length': 1000000000000000019884624838656}");
        write("config.json", "{'max_position_embeddings': 9}");
        assertEquals(9, embed(text, Role.DOCUMENT, TextOptions.DEFAULT).tokens());
        write("sentence_bert_config.json", "{'max_seq_length': 4, 'do_lower_case': true}");
        assertVector(text, 4, 1);
        assertVector("AD", 4, 1);
        assertEquals(
                List.of(false, true),
                List.of(
                        embed("ad", Role.DOCUMENT, TextOptions.DEFAULT).truncated(),
                        embed("adz", Role.DOCUMENT, TextOptions.DEFAULT).truncated()));
        assertEquals(
                20,
                embed(text, Role.DOCUMENT, TextOptions.DEFAULT.withMaxTokens(20))
                        .tokens());
        assertRefused("it takes at least 3", TextOptions.DEFAULT.withMaxTokens(2));
        write("tokenizer_config.json", "{'truncation_side': 'left'}");
        assertVector("zzad", 4, 1);
    }

    private byte[] writeDense() throws IOException {
        modules("Pooling", "Dense");
        write("Dense/config.json", """
                {'in_features': 2, 'out_features': 3, 'bias': true, 'activation_function': 'torch.nn.modules.activation.ReLU'}""");
        byte[] header = """
                {"linear.weight": {"dtype": "F32", "shape": [3, 2], "data_offsets": [6, 30]},
                 "linear.bias": {"dtype": "BF16", "shape": [3], "data_offsets": [0, 6]}}""".getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate(8 + header.length + 30).order(ByteOrder.LITTLE_ENDIAN);
        file.putLong(header.length).put(header).putShort((short) 0x3F00).putInt(0);
        file.asFloatBuffer().put(new float[] {1, 2, 3, 4, -5, 6});
        Files.write(folder.resolve("Dense/model.safetensors"), file.array());
        return file.array();
    }

    @Test
    void appliesADenseLayerAndKeepsTheFirstDimensions() throws IOException {
        writeDense();
        assertVector("ad", 6.5f, 16, 0);
        write("config_sentence_transformers.json", "{'truncate_dim': 2}");
        assertVector("ad", 6.5f, 16);
    }

    @Test
    void damagedWeightsWorkOrAreRefusedByName() throws IOException {
        String valid = new String(writeDense(), StandardCharsets.ISO_8859_1);
        for (int seed = 0; seed < 300; seed++) {
            Files.write(folder.resolve("Dense/model.safetensors"), Mutations.bytes(Mutations.of(valid, seed)));
            try (Embedder embedder = Embedder.load(DEVICE, folder)) {
                assertEquals(3, embedder.dimension());
            } catch (IllegalArgumentException e) {
                assertTrue(e.getMessage().contains("model.safetensors"), e::toString);
            }
        }
    }

    @Test
    void refusesWhatItCannotHonour() throws IOException {
        write("Pooling/config.json", "{'pooling_mode_weightedmean_tokens': true}");
        assertRefused("asks for the pooling [weightedmean]", TextOptions.DEFAULT);
        modules("Pooling", "LSTM");
        assertRefused("'sentence_transformers.models.LSTM', which is not supported", TextOptions.DEFAULT);
        modules("../elsewhere");
        assertRefused("must name a folder inside the model's", TextOptions.DEFAULT);
        modules("Pooling");
        write("Pooling/config.json", "{'pooling_mode': 'mean'}");
        for (Map.Entry<String, String> input : Map.of(
                        "pixels", "is not one that a tokeniser gives", "input_ids", "free length")
                .entrySet()) {
            var graph = new ModelWriter();
            graph.output(graph.input(input.getKey(), DataType.INT64, -1, 128), DataType.INT64);
            Files.write(folder.resolve("onnx/model.onnx"), graph.toBytes());
            assertRefused(input.getValue(), TextOptions.DEFAULT);
        }
        Files.delete(folder.resolve("tokenizer.json"));
        assertRefused("there is no tokenizer.json", TextOptions.DEFAULT);
    }

    @Test
    void namesTheTextThatIsMissingOrMalformed() throws IOException {
        try (Embedder embedder = Embedder.load(DEVICE, folder)) {
            assertEquals(0, embedder.embed(List.of()).length);
            for (String bad : Arrays.asList(null, "\udc00")) {
                assertTrue(assertThrows(IllegalArgumentException.class, () -> embedder.embed("a", bad))
                        .getMessage()
                        .startsWith("text 1: "));
            }
        }
    }
}
