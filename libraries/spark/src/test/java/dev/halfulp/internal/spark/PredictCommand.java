package dev.halfulp.internal.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Puts what the command {@code predict} prints and what Spark scores into one form, in which equal text is equal bits. */
final class PredictCommand {
    private PredictCommand() {}

    /** The sorted rows that the command gives for a table with a column {@code id}. */
    static List<String> scores(Path model, Path table, boolean classifier) {
        var words = new ArrayList<>(List.of(
                Subprocess.JAVA,
                "-jar",
                Needs.repository().resolve("tools/cli/target/halfulp.jar").toString()));
        words.addAll(List.of(
                "predict",
                "--device",
                "cpu",
                "--id-column",
                "id",
                "--model",
                model.toString(),
                "--data",
                table.toString()));
        if (classifier) {
            words.add("--probabilities");
        }
        Subprocess command = Subprocess.run(Map.of(), words);
        assertEquals(0, command.status(), command.err());
        int firstFloat = classifier ? 2 : 1;
        return command.out()
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .map(cells -> IntStream.range(0, cells.length)
                        .mapToObj(k -> k < firstFloat
                                ? cells[k]
                                : Float.valueOf(cells[k]).toString())
                        .collect(Collectors.joining(",")))
                .sorted()
                .toList();
    }

    /** The sorted rows of a table, with a cell for each element of an array. */
    static List<String> lines(Dataset<Row> table) {
        return table.collectAsList().stream().map(PredictCommand::line).sorted().toList();
    }

    private static String line(Row row) {
        return IntStream.range(0, row.size())
                .boxed()
                .flatMap(k ->
                        row.get(k) instanceof scala.collection.Seq<?> ? row.getList(k).stream() : Stream.of(row.get(k)))
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }
}
