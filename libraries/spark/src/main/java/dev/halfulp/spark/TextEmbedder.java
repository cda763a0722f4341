package dev.halfulp.spark;

import dev.halfulp.Precision;
import dev.halfulp.internal.spark.Precisions;
import dev.halfulp.internal.spark.TextEmbedding;
import dev.halfulp.internal.spark.TextModelFiles;
import dev.halfulp.text.Role;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Adds a column with the vector of each row's text, as an array of floats. A null text gets a null. The vectors are those
 * of {@link dev.halfulp.text.Embedder}, whatever the partitions and the devices.
 *
 * {@snippet :
 * Dataset<Row> embedded = new TextEmbedder().setModelPath("all-MiniLM-L6-v2").setInputCol("body").transform(rows);
 * }
 */
public final class TextEmbedder extends Transformer implements MLWritable {
    private static final long serialVersionUID = 1;

    /** The folder of the model's copy in a saved transformer. */
    private static final String SAVED_FOLDER = "model";

    /** Identifies this stage and its parameters. */
    private final String uid;

    /** The model that was last read, which copies of this transformer share. */
    private transient Cached<TextModelFiles> files;

    /** Its last broadcast, which serves any number of jobs. */
    private transient Cached<Broadcast<TextModelFiles>> published;

    private record Cached<T>(List<Object> key, T value) {}

    /** Creates a transformer with a random identifier. */
    public TextEmbedder() {
        this(Identifiable.randomUID("textEmbedder"));
    }

    /** Creates a transformer with a given identifier. */
    public TextEmbedder(String uid) {
        this.uid = uid;
        setDefault(modelFile(), "");
        setDefault(inputCol(), "text");
        setDefault(outputCol(), "embedding");
        setDefault(truncatedCol(), "");
        setDefault(role(), "document");
        setDefault(maxTokens(), 0);
        setDefault(precision(), Precisions.name(Precision.FULL));
    }

    @Override
    public String uid() {
        return uid;
    }

    /** {@return the parameter of {@link #setModelPath}} */
    public Param<String> modelPath() {
        return new Param<>(uid, "modelPath", "the sentence-transformers folder");
    }

    /** {@return the parameter of {@link #setModelFile}} */
    public Param<String> modelFile() {
        return new Param<>(uid, "modelFile", "the ONNX file within the folder");
    }

    /** {@return the parameter of {@link #setInputCol}} */
    public Param<String> inputCol() {
        return new Param<>(uid, "inputCol", "the column of texts");
    }

    /** {@return the parameter of {@link #setOutputCol}} */
    public Param<String> outputCol() {
        return new Param<>(uid, "outputCol", "the new column of vectors");
    }

    /** {@return the parameter of {@link #setTruncatedCol}} */
    public Param<String> truncatedCol() {
        return new Param<>(uid, "truncatedCol", "a new column that says which texts were cut");
    }

    /** {@return the parameter of {@link #setRole}} */
    public Param<String> role() {
        return new Param<>(uid, "role", "document or query", ParamValidators.inArray(List.of("document", "query")));
    }

    /** {@return the parameter of {@link #setPrompt}} */
    public Param<String> prompt() {
        return new Param<>(uid, "prompt", "what goes before each text");
    }

    /** {@return the parameter of {@link #setMaxTokens}} */
    public IntParam maxTokens() {
        return new IntParam(
                uid, "maxTokens", "where texts are cut, or 0 for the model's setting", ParamValidators.gtEq(0));
    }

    /** {@return the parameter of {@link #setPrecision}} */
    public Param<String> precision() {
        return Precisions.parameter(uid);
    }

    /** Names the model's folder, on any file system that Spark can read. The driver reads it when it is first needed. */
    public synchronized TextEmbedder setModelPath(String folder) {
        files = null;
        return with(modelPath(), folder);
    }

    /** Names another of the folder's ONNX files than {@code onnx/model.onnx}, such as a quantised one. */
    public TextEmbedder setModelFile(String name) {
        return with(modelFile(), name);
    }

    /** Names the column of strings. The default is {@code text}. */
    public TextEmbedder setInputCol(String name) {
        return with(inputCol(), name);
    }

    /** Names the new column. The default is {@code embedding}. */
    public TextEmbedder setOutputCol(String name) {
        return with(outputCol(), name);
    }

    /** Adds a further column, which is true where a text was cut. */
    public TextEmbedder setTruncatedCol(String name) {
        return with(truncatedCol(), name);
    }

    /** Chooses the model's prompt for a {@code document}, which is the default, or for a {@code query}. */
    public TextEmbedder setRole(String role) {
        return with(role(), role);
    }

    /** Sets what goes before each text, in place of the model's prompt. */
    public TextEmbedder setPrompt(String prompt) {
        return with(prompt(), prompt);
    }

    /** Sets the tokens at which a text is cut. The default, 0, stands for the model's own setting. */
    public TextEmbedder setMaxTokens(int tokens) {
        return with(maxTokens(), tokens);
    }

    /** Sets the precision of the products by the weights: {@code full}, which is the default, or {@code fixed16}. */
    public TextEmbedder setPrecision(String precision) {
        return with(precision(), precision);
    }

    private <T> TextEmbedder with(Param<T> parameter, T value) {
        set(parameter, Objects.requireNonNull(value, parameter.name()));
        return this;
    }

    private TextEmbedding embedding() {
        return new TextEmbedding(
                getOrDefault(inputCol()),
                getOrDefault(outputCol()),
                getOrDefault(truncatedCol()),
                Role.valueOf(getOrDefault(role()).toUpperCase(Locale.ROOT)),
                new TextEmbedding.Settings(
                        isSet(prompt()) ? getOrDefault(prompt()) : null,
                        (Integer) getOrDefault(maxTokens()),
                        Precisions.named(getOrDefault(precision()))));
    }

    /**
     * {@return the schema with the new columns}
     *
     * @throws IllegalArgumentException if it lacks the column of strings, or has a new one already
     */
    @Override
    public StructType transformSchema(StructType schema) {
        return embedding().schema(schema);
    }

    /** {@return the rows, in their order and partitions, with their vectors} It checks the model, and starts no job. */
    @Override
    public synchronized Dataset<Row> transform(Dataset<?> rows) {
        TextEmbedding embedding = embedding();
        transformSchema(rows.schema());
        TextModelFiles model = files(rows.sparkSession());
        List<Object> key = List.of(rows.sparkSession().sparkContext(), model, embedding.settings());
        if (published == null || !published.key.equals(key)) {
            published = new Cached<>(key, embedding.publish(model, rows));
        }
        return embedding.apply(rows, published.value);
    }

    private List<Object> location() {
        if (!isSet(modelPath())) {
            throw new IllegalArgumentException("the transformer has no model; call setModelPath");
        }
        return List.of(getOrDefault(modelPath()), getOrDefault(modelFile()));
    }

    private synchronized TextModelFiles files(SparkSession spark) {
        if (!location().equals(files == null ? null : files.key)) {
            readFiles(spark, new Path(getOrDefault(modelPath())));
        }
        return files.value;
    }

    private void readFiles(SparkSession spark, Path folder) {
        files = new Cached<>(location(), TextModelFiles.read(spark, folder, getOrDefault(modelFile())));
    }

    @Override
    public synchronized TextEmbedder copy(ParamMap extra) {
        TextEmbedder copy = defaultCopy(extra);
        copy.files = files;
        copy.published = published;
        return copy;
    }

    /** {@return a writer that saves the parameters and a copy of the model} */
    @Override
    public MLWriter write() {
        TextModelFiles model = files(SparkSession.active());
        return new DefaultParamsWriter(this) {
            @Override
            public void saveImpl(String stage) {
                super.saveImpl(stage);
                model.write(sparkSession(), new Path(stage, SAVED_FOLDER));
            }
        };
    }

    /** {@return a reader of saved transformers} They use their copy of the model, whatever has become of its folder. */
    public static MLReader<TextEmbedder> read() {
        return new DefaultParamsReader<>() {
            @Override
            public TextEmbedder load(String stage) {
                TextEmbedder loaded = super.load(stage);
                loaded.readFiles(sparkSession(), new Path(stage, SAVED_FOLDER));
                return loaded;
            }
        };
    }

    /** {@return the transformer that was saved in a folder} */
    public static TextEmbedder load(String folder) {
        return read().load(folder);
    }
}
