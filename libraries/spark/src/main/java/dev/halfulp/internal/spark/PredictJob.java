package dev.halfulp.internal.spark;

import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.table.Binding;
import dev.halfulp.internal.onnx.table.PandasIndex;
import dev.halfulp.internal.onnx.table.RowShape;
import dev.halfulp.internal.onnx.table.Sentinel;
import dev.halfulp.internal.onnx.table.Table;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.functions;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The bundle's main class, which {@code spark-submit} runs. */
@Command(
        name = "spark-submit halfulp-spark-VERSION-bundle.jar",
        description =
                "Scores Parquet files with an ONNX, XGBoost or LightGBM model, and writes their rows with a column for each of its outputs.",
        sortOptions = false)
public final class PredictJob implements Runnable {
    private static final int BAD_INPUT = 2;

    @Option(names = "--model", required = true, paramLabel = "FILE", description = "The model's file.")
    String model;

    @Option(
            names = "--data",
            required = true,
            paramLabel = "FOLDER",
            description = "A folder of Parquet files, or one file.")
    String data;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FOLDER",
            description = "A folder that does not exist yet.")
    String output;

    @Option(
            names = "--columns",
            split = ",",
            paramLabel = "NAME",
            description =
                    "The columns that the model reads. Default: those named as its inputs, or else all but the ids.")
    List<String> columns;

    @Option(
            names = "--id-column",
            split = ",",
            paramLabel = "NAME",
            description = "The only columns to copy to the output. Default: all.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--output-columns",
            paramLabel = "NAME,...",
            description = "A name for each of the model's outputs. An empty name drops one.")
    String outputColumns;

    @Option(
            names = "--batch-size",
            paramLabel = "ROWS",
            description = "The most rows in a batch. Default: by their size.")
    int batchSize;

    @Option(
            names = "--precision",
            paramLabel = "full|fixed16",
            description = "Of the products with the model's weights. Default: full.")
    Precision precision = Precision.FULL;

    @Option(names = "--missing", paramLabel = "NUMBER", description = "A number that stands for a missing value.")
    double missing = Double.NaN;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Prints this help.")
    boolean help;

    public static void main(String[] arguments) {
        int status = run(new PrintWriter(System.err, true, System.err.charset()), arguments);
        if (SparkSession.getDefaultSession().isDefined()) {
            SparkSession.getDefaultSession().get().stop();
        }
        // A cluster manager takes any call of exit for a failure.
        if (status != 0) {
            System.exit(status);
        }
    }

    /** Runs the job in the active session, or starts one. Gives the exit status. */
    static int run(PrintWriter errors, String... arguments) {
        return new CommandLine(new PredictJob())
                .setErr(errors)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler(PredictJob::report)
                .execute(arguments);
    }

    /** Spark wraps what a task throws. */
    private static int report(Exception failure, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
        for (Throwable cause = failure;
                cause != null;
                cause = cause instanceof SparkException ? cause.getCause() : null) {
            if (cause instanceof IllegalArgumentException
                    || cause instanceof UncheckedIOException
                    || cause instanceof AnalysisException) {
                command.getErr().println("halfulp: " + cause.getMessage());
                return BAD_INPUT;
            }
        }
        throw failure;
    }

    @Override
    public void run() {
        if (batchSize < 0) {
            throw new IllegalArgumentException("--batch-size cannot be negative");
        }
        SparkSession spark = SparkSession.builder().getOrCreate();
        var loaded = new DriverModel(model, HadoopFiles.read(spark, new Path(model)));
        HadoopFiles.requirePlainTable(spark, new Path(data));
        Dataset<Row> rows = spark.read().parquet(data);
        List<String> read = columns != null ? columns : defaultColumns(spark, rows, loaded.inputs());
        List<String> dropped = List.of();
        if (!ids.isEmpty()) {
            dropped = read.stream()
                    .filter(name -> !SchemaTable.contains(ids, name))
                    .distinct()
                    .toList();
            rows = rows.select(Stream.concat(ids.stream(), dropped.stream())
                    .map(PredictJob::column)
                    .toArray(Column[]::new));
        }
        List<String> written = outputColumns == null ? null : List.of(outputColumns.split(",", -1));
        new TableScorer(loaded, rows.schema(), read, written)
                .apply(rows, batchSize, new Sentinel(missing), precision)
                .drop(dropped.toArray(String[]::new))
                .write()
                .parquet(output);
    }

    /** The columns that the command {@code predict} would read, in the order of the inputs. */
    private List<String> defaultColumns(SparkSession spark, Dataset<Row> rows, List<RowShape> inputs) {
        var files = (HadoopFsRelation) ((LogicalRelation) rows.queryExecution().analyzed()).relation();
        Set<String> stored = Set.of(files.dataSchema().fieldNames());
        Predicate<String> index = PandasIndex.of(Stream.of(files.inputFiles())
                .findFirst()
                .map(file -> HadoopFiles.parquetMetadata(spark, new Path(URI.create(file))))
                .orElse(Map.of()));
        var table = new SchemaTable(
                rows.schema(),
                name -> !stored.contains(name)
                        ? Table.Role.PARTITION
                        : index.test(name) ? Table.Role.LABEL : Table.Role.DATA);
        return Binding.ofAll(inputs, table, table.find(ids)).stream()
                .flatMap(binding -> IntStream.of(binding.columns()).mapToObj(table.header()::get))
                .toList();
    }

    /** The name is quoted, so that a dot in it is not taken for the path to a field. */
    private static Column column(String name) {
        return functions.col(QuotingUtils.quoteIdentifier(name));
    }
}
