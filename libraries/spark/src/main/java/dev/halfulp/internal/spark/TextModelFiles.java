package dev.halfulp.internal.spark;

import dev.halfulp.Device;
import dev.halfulp.text.Embedder;
import dev.halfulp.text.TextOptions;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * The files of a sentence-transformers folder that embedding needs, by their names within it. A downloaded folder also has
 * the same weights in several other formats, which stay behind.
 *
 * @param network the name of the ONNX file
 */
public record TextModelFiles(String source, String network, TreeMap<String, byte[]> contents) implements Serializable {
    /** Takes the ONNX file's name, or an empty one for {@code model.onnx} in the folder or in its {@code onnx}. */
    public static TextModelFiles read(SparkSession spark, Path folder, String chosen) {
        var names = new ArrayList<String>();
        try {
            list(HadoopFiles.fileSystem(spark, folder), folder, "", names);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + folder + ": " + e.getMessage(), e);
        }
        List<String> wanted = chosen.isEmpty() ? List.of("onnx/model.onnx", "model.onnx") : List.of(chosen);
        String network = wanted.stream()
                .filter(names::contains)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(folder + " is not a folder with " + wanted.getFirst()
                        + "; setModelFile names one of its ONNX files, "
                        + names.stream().filter(name -> name.endsWith(".onnx")).toList()));
        var contents = new TreeMap<String, byte[]>();
        for (String name : names) {
            // External weights lie beside their model, in model.onnx_data or model.onnx.data.
            if (name.endsWith(".json") || name.startsWith(network) || name.endsWith("Dense/model.safetensors")) {
                contents.put(name, HadoopFiles.read(spark, new Path(folder, name)));
            }
        }
        return new TextModelFiles(folder.toString(), network, contents);
    }

    private static void list(FileSystem files, Path folder, String prefix, List<String> names) throws IOException {
        for (FileStatus entry : files.listStatus(folder, path -> !path.getName().startsWith("."))) {
            String name = prefix + entry.getPath().getName();
            if (!entry.isDirectory()) {
                names.add(name);
            } else if (name.chars().filter(c -> c == '/').count() < 2) {
                list(files, entry.getPath(), name + "/", names);
            }
        }
    }

    public void write(SparkSession spark, Path folder) {
        contents.forEach((name, bytes) -> HadoopFiles.write(spark, new Path(folder, name), bytes));
    }

    /** Loads the model from a temporary copy, which it does not need afterwards. */
    Embedder load(Device device, TextOptions options) {
        try {
            java.nio.file.Path folder = Files.createTempDirectory("halfulp");
            try {
                for (var file : contents.entrySet()) {
                    Files.createDirectories(folder.resolve(file.getKey()).getParent());
                    Files.write(folder.resolve(file.getKey()), file.getValue());
                }
                return Embedder.load(device, folder.resolve(network), options);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(e.getMessage().replace(folder.toString(), source), e);
            } finally {
                PathUtils.deleteDirectory(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot load " + source + ": " + e.getMessage(), e);
        }
    }
}
