package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.internal.conformance.SampleBoosters;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.toolchain.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The training run for the JDK's ahead-of-time cache, which holds the classes that these commands load, ready linked. */
final class Rehearsal {
    /** The system property that asks for it. */
    static final String PROPERTY = "halfulp.rehearse";

    /** A tilde stands for the folder of the files. */
    private static final List<String> COMMANDS = List.of(
            "--version",
            "--help",
            "eval -sum(x*log(x)) x=~table.csv --columns a",
            "eval -sum(x*log(x)) x=~column.csv --device cpu",
            "eval (x-mean(x,axis=0))/std(x,axis=0)*w x=~table.csv w=0.5 --columns a,b -o ~out.csv --device cpu",
            "eval log(x)*exp(x)+tanh(x) x=~rows.npy -o ~out.npy --device cpu",
            "eval max(softmax(sqrt(x),axis=1)) x=~queries.npy -o ~out.npy --device cpu",
            "eval maximum(x@x.T,0) x=~queries.npy -o ~out.npy --device cpu",
            "knn --base ~rows.npy --queries ~queries.npy -k 10 --metric dot --device cpu",
            "knn --base ~table.csv --id-column id --queries ~table.csv -k 2 --metric cosine --device cpu",
            "predict --model ~model --data ~table.csv --id-column id --probabilities --device cpu",
            "predict --model ~m.onnx --data ~table.csv --id-column id --scores -o ~out.parquet --device cpu",
            "predict --model ~m.onnx --data ~out.parquet --columns score_0,score_1 --device cpu",
            "predict --model ~trees.txt --data ~rows.npy --columns 0-1 -o ~out.parquet --device cpu",
            "embed --model ~text.onnx --pooling mean --data ~table.csv --text-column id -o ~out.npy --device cpu",
            "run ~m.onnx X=~table.csv --columns a,b -o ~ --device cpu");

    /** It gives x two tokens and y one, so that they are packed. */
    private static final String TOKENIZER = """
            {"normalizer": {"type": "Replace", "pattern": {"String": "x"}, "content": "x x"},
             "pre_tokenizer": {"type": "BertPreTokenizer"},
             "model": {"type": "WordPiece", "unk_token": "x", "vocab": {"x": 0, "y": 1}}}""";

    private Rehearsal() {}

    /** Gives the worst exit status of the commands. */
    static int run() {
        try (var workspace = new Workspace()) {
            Path folder = workspace.path("");
            Files.writeString(folder.resolve("table.csv"), "id,a,b\nx,0.25,2\ny,0.75,4\n");
            Files.writeString(folder.resolve("column.csv"), "0.25\n0.25\n0.5\n");
            Files.writeString(
                    folder.resolve("model"),
                    "solver_type L2R_LR\nnr_class 2\nlabel 1 0\nnr_feature 2\nbias -1\nw\n1\n-1\n");
            Files.write(folder.resolve("m.onnx"), model());
            Files.write(folder.resolve("text.onnx"), textModel());
            Files.writeString(folder.resolve("tokenizer.json"), TOKENIZER);
            Files.write(folder.resolve("trees.txt"), new SampleBoosters(2, 1, 1).asLightGbm());
            writeRows(folder.resolve("rows.npy"), 17_000);
            writeRows(folder.resolve("queries.npy"), 40);
            return COMMANDS.stream()
                    .mapToInt(command -> Halfulp.run(
                            new Console(OutputStream.nullOutputStream(), System.err),
                            Stream.of(command.split(" "))
                                    .map(word -> word.replace("~", folder + "/"))
                                    .toArray(String[]::new)))
                    .max()
                    .orElseThrow();
        } catch (IOException e) {
            throw new FormatException("the temporary folder", e);
        }
    }

    /** A stump, a product and a softmax. */
    private static byte[] model() {
        var graph = new ModelWriter();
        String leaf = graph.node(
                "ai.onnx.ml.TreeEnsembleRegressor",
                Map.ofEntries(
                        Map.entry("n_targets", 1),
                        Map.entry("nodes_treeids", new long[3]),
                        Map.entry("nodes_nodeids", new long[] {0, 1, 2}),
                        Map.entry("nodes_featureids", new long[3]),
                        Map.entry("nodes_modes", new String[] {"BRANCH_LT", "LEAF", "LEAF"}),
                        Map.entry("nodes_values", new float[] {0.5f, 0, 0}),
                        Map.entry("nodes_truenodeids", new long[] {1, 0, 0}),
                        Map.entry("nodes_falsenodeids", new long[] {2, 0, 0}),
                        Map.entry("target_treeids", new long[2]),
                        Map.entry("target_nodeids", new long[] {1, 2}),
                        Map.entry("target_ids", new long[2]),
                        Map.entry("target_weights", new float[] {-1, 1})),
                graph.input("X", DataType.F32, -1, 2));
        graph.output(
                graph.node("Softmax", graph.node("MatMul", leaf, graph.weights(new float[] {-1, 1}, 1, 2))),
                DataType.F32);
        return graph.toBytes();
    }

    /** A table of vectors and a product. */
    private static byte[] textModel() {
        var graph = new ModelWriter();
        String weights = graph.weights(new float[] {1, 2, 3, 4}, 2, 2);
        String vectors = graph.node("Gather", weights, graph.input("input_ids", DataType.INT64, -1, -1));
        graph.output(graph.node("MatMul", vectors, weights), DataType.F32);
        return graph.toBytes();
    }

    private static void writeRows(Path file, long count) {
        NdArray rows = NdArray.allocate(List.of(count, 64L), DType.F32);
        for (long i = 0; i < rows.length(); i++) {
            rows.set(i, 1 + (double) (i * i % 1009) / 1009);
        }
        WholeFile.write(file, new ArrayWriter(rows, false)::writeNpy);
    }
}
