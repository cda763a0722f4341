package dev.halfulp.spark;

import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.table.Sentinel;
import dev.halfulp.internal.spark.DriverModel;
import dev.halfulp.internal.spark.HadoopFiles;
import dev.halfulp.internal.spark.Precisions;
import dev.halfulp.internal.spark.TableScorer;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.StringArrayParam;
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
 * Adds a column for each output of an ONNX, XGBoost or LightGBM model. A row's result does not depend on its partition, its batch or the device.
 *
 * {@snippet :
 * Dataset<Row> scored = new OnnxTransformer().setModelPath("model.onnx").setInputCols("age", "income").transform(rows);
 * }
 *
 * <p>The first dimension of each of the model's inputs and outputs counts rows. An output with one value for each row
 * becomes a plain column, and any other an array in row-major order.
 *
 * <p>A null reaches the model as NaN, or as the string that its encoder has for a missing value. Integers and booleans have no such value, so a row with a null
 * among those gets null outputs. So does a null array whose length the model leaves open.
 */
public final class OnnxTransformer extends Transformer implements MLWritable {
    private static final long serialVersionUID = 1;

    /** The name of the model's copy in the folder of a saved transformer. */
    private static final String SAVED_MODEL = "model.onnx";

    /** Identifies this stage and its parameters. */
    private final String uid;

    /** The model that was last read, which copies of this transformer share. */
    private transient DriverModel model;

    /** Creates a transformer with a random identifier. */
    public OnnxTransformer() {
        this(Identifiable.randomUID("onnx"));
    }

    /** Creates a transformer with a given identifier. */
    public OnnxTransformer(String uid) {
        this.uid = uid;
        setDefault(batchSize(), 0);
        setDefault(precision(), Precisions.name(Precision.FULL));
        setDefault(missing(), Double.NaN);
    }

    @Override
    public String uid() {
        return uid;
    }

    /** {@return the parameter of {@link #setModelPath}} */
    public Param<String> modelPath() {
        return new Param<>(uid, "modelPath", "the model's file");
    }

    /** {@return the parameter of {@link #setInputCols}} */
    public StringArrayParam inputCols() {
        return new StringArrayParam(this, "inputCols", "the columns that the model reads");
    }

    /** {@return the parameter of {@link #setOutputCols}} */
    public StringArrayParam outputCols() {
        return new StringArrayParam(this, "outputCols", "a name for each of the model's outputs");
    }

    /** {@return the parameter of {@link #setPrecision(Precision)}} */
    public Param<String> precision() {
        return Precisions.parameter(uid);
    }

    /** {@return the parameter of {@link #setBatchSize}} */
    public IntParam batchSize() {
        return new IntParam(
                uid, "batchSize", "the most rows in a batch, or 0 to go by their size", ParamValidators.gtEq(0));
    }

    /** {@return the parameter of {@link #setMissing}} */
    public DoubleParam missing() {
        return new DoubleParam(uid, "missing", "the number that stands for a missing value");
    }

    /** Names the model's file, on any file system that Spark can read. The driver reads it once, when it is first needed. */
    public synchronized OnnxTransformer setModelPath(String path) {
        set(modelPath(), Objects.requireNonNull(path, "path"));
        model = null;
        return this;
    }

    /**
     * Names the columns that the model reads: numbers, booleans, strings, arrays of those, or ML vectors. A model with one
     * input gets the values of all of them, in this order. Several inputs take the columns of their own names if those are
     * the ones given. Otherwise each takes, in turn, one array or vector, or as many plain columns as it has values.
     *
     * <p>By default the columns are those named as the model's inputs.
     */
    public OnnxTransformer setInputCols(String... names) {
        set(inputCols(), List.of(names).toArray(String[]::new));
        return this;
    }

    /** Names the new columns in the order of the model's outputs, whose own names are the default. An empty name drops one. */
    public OnnxTransformer setOutputCols(String... names) {
        set(outputCols(), List.of(names).toArray(String[]::new));
        return this;
    }

    /** Sets the most rows that the model gets at once, which changes no result. The default, 0, goes by the rows' size. */
    public OnnxTransformer setBatchSize(int rows) {
        set(batchSize(), rows);
        return this;
    }

    /** Names a number that f32 and f64 inputs get as NaN, such as the {@code missing} that XGBoost was trained with. */
    public OnnxTransformer setMissing(double number) {
        set(missing(), number);
        return this;
    }

    /** {@return the number that stands for a missing value, which by default is NaN} */
    public double getMissing() {
        return (Double) getOrDefault(missing());
    }

    /** Sets the precision of the products with the model's weights. The default is {@link Precision#FULL}. */
    public OnnxTransformer setPrecision(Precision precision) {
        return setPrecision(Precisions.name(precision));
    }

    /** Sets the precision of the products with the model's weights by its name, {@code full} or {@code fixed16}. */
    public OnnxTransformer setPrecision(String name) {
        set(precision(), Objects.requireNonNull(name, "precision"));
        return this;
    }

    /** {@return the precision of the products with the model's weights} */
    public Precision getPrecision() {
        return Precisions.named(getOrDefault(precision()));
    }

    /** {@return the path that was set} */
    public String getModelPath() {
        return getOrDefault(modelPath());
    }

    /** {@return the input columns that were set} */
    public String[] getInputCols() {
        return getOrDefault(inputCols()).clone();
    }

    /** {@return the output columns that were set} */
    public String[] getOutputCols() {
        return getOrDefault(outputCols()).clone();
    }

    /** {@return the most rows in a batch, or 0} */
    public int getBatchSize() {
        return (Integer) getOrDefault(batchSize());
    }

    /**
     * {@return the schema with the model's outputs added}
     *
     * @throws IllegalArgumentException if the model cannot be run, or the columns do not fit it
     */
    @Override
    public StructType transformSchema(StructType schema) {
        return bind(SparkSession.active(), schema).schema();
    }

    /** {@return the rows, in their order and partitions, with the model's outputs added} It starts no job. */
    @Override
    public Dataset<Row> transform(Dataset<?> rows) {
        return bind(rows.sparkSession(), rows.schema())
                .apply(rows, getBatchSize(), new Sentinel(getMissing()), getPrecision());
    }

    private TableScorer bind(SparkSession spark, StructType schema) {
        return new TableScorer(model(spark), schema, names(inputCols()), names(outputCols()));
    }

    private List<String> names(StringArrayParam columns) {
        return isSet(columns) ? List.of(getOrDefault(columns)) : null;
    }

    private synchronized DriverModel model(SparkSession spark) {
        if (!isSet(modelPath())) {
            throw new IllegalArgumentException("the transformer has no model; call setModelPath");
        }
        if (model == null || !model.path().equals(getModelPath())) {
            model = new DriverModel(getModelPath(), HadoopFiles.read(spark, new Path(getModelPath())));
        }
        return model;
    }

    @Override
    public synchronized OnnxTransformer copy(ParamMap extra) {
        OnnxTransformer copy = defaultCopy(extra);
        copy.model = model;
        return copy;
    }

    /** {@return a writer that saves the parameters and a copy of the model} */
    @Override
    public MLWriter write() {
        // Overwriting begins by deleting the folder, which the model's file may lie in.
        DriverModel saved = model(SparkSession.active());
        return new DefaultParamsWriter(this) {
            @Override
            public void saveImpl(String folder) {
                super.saveImpl(folder);
                HadoopFiles.write(sparkSession(), new Path(folder, SAVED_MODEL), saved.contents());
            }
        };
    }

    /** {@return a reader of saved transformers} They use their copy of the model, whatever has become of its file. */
    public static MLReader<OnnxTransformer> read() {
        return new DefaultParamsReader<>() {
            @Override
            public OnnxTransformer load(String folder) {
                OnnxTransformer loaded = super.load(folder);
                loaded.model = new DriverModel(
                        loaded.getModelPath(), HadoopFiles.read(sparkSession(), new Path(folder, SAVED_MODEL)));
                return loaded;
            }
        };
    }

    /** {@return the transformer that was saved in a folder} */
    public static OnnxTransformer load(String folder) {
        return read().load(folder);
    }
}
