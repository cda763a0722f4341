package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.testing.Needs;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Models and tables that pandas, scikit-learn, Spark and ML.NET wrote. The expected values are those of the programs themselves. */
class OtherProgramsTest {
    /** A tilde stands for a folder of the shared data. */
    private static String[] words(String folder, String command) {
        String line = command.replace("PREDICT", "predict --model ~model.onnx --data")
                .replace("KNN", "knn --metric l2 -k 1 --base");
        return Stream.of(line.split(" +"))
                .map(word -> word.replace("~", Needs.sharedData(folder) + "/")
                        .replace("RIPENESS", Needs.repository() + "/examples/ripeness.onnx"))
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            across-rows    | PREDICT ~rows.csv                     | label/0/0/0
            nan-category   | PREDICT ~rows.csv                     | label/10/30/60
            null-string    | PREDICT ~rows.csv                     | label/10/60/20
            boolean-string | PREDICT ~rows.parquet                 | label/10/30
            trimmed-string | PREDICT ~rows.csv                     | label/10/20/60
            class-names    | PREDICT ~rows.csv --probabilities     | label,p_1,p_2,p_3/1,0.7604,0.2392,0.0004/3,0.0002,0.3418,0.658
            zipmap-columns | PREDICT ~rows.csv --probabilities     | label,p_0,p_1/0,0.9719,0.0281/1,0.0169,0.9831
            pandas-index   | KNN ~base.parquet --queries ~query.parquet | query,rank,id,score/0,0,1,0.25
            spark-vector   | eval x x=~base.parquet                | 1,0,0,0,1,0,0,0,0,0/0,0,1,0,0,0,0,0,0,1
            footer-count   | eval sum(x) x=~rows.parquet           | 21
            blank-null     | eval x+1 x=~rows.csv --missing nan    | 2/NaN/4
            hive           | predict --model RIPENESS --data ~rows --id-column id,fruit | id,fruit,label/k2,apple,ripe/k3,mango,ripe/k1,pear,green
            summary-row    | knn --metric dot -k 1 --base ~base.csv --id-column name --queries ~query.csv | query,rank,id,score/0,0,south,7
            """)
    void givesWhatTheirWritersMeant(String folder, String command, String expected) {
        String[] wanted = expected.split("[/,]", -1);
        String[] cells = Cli.output(words("faults/" + folder, command)).strip().split("[\n,]", -1);
        assertEquals(wanted.length, cells.length, String.join(" ", cells));
        for (int k = 0; k < cells.length; k++) {
            if (Numbers.isNumber(wanted[k])) {
                assertEquals(Double.parseDouble(wanted[k]), Double.parseDouble(cells[k]), 1e-4);
            } else {
                assertEquals(wanted[k], cells[k]);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            faults/empty-first-list | KNN ~base.parquet --id-column id --queries ~base.parquet | row 0: column 'emb' is an empty list, where other rows have 2
            faults/first-row-lost   | predict --model RIPENESS --id-column id --data ~rows.csv | line 2: the row has 3 fields
            faults/old-versions     | eval sum(x) x=~rows                                      | a Hudi table
            faults/renamed-column   | KNN ~base.csv --id-column name --queries ~query.csv      | --query-columns
            tabular/sk_forest_nan   | PREDICT ~data.parquet --id-column id                     | a missing value reaches a forest
            """)
    void refusesWhatCannotBeRight(String folder, String command, String cause) {
        Cli.assertRefused(2, cause, words(folder, command));
    }

    @Test
    void theInputsThatMlNetPassesThroughAreNotItsPrediction() {
        String command = "predict --model ~fast-tree.onnx --data ~fast-tree.parquet";
        String printed = Cli.output(words("mlnet", command));
        assertEquals(Cli.output(words("mlnet", command + " --output Score.output")), printed);
        assertNotEquals(Cli.output(words("mlnet", command + " --output Target.output")), printed);
    }

    @Test
    void anImputerKeepsMissingValuesFromItsModel() {
        List<String> rows = Cli.output(words("tabular/sk_ct_null_category", "PREDICT ~data.parquet --probabilities"))
                .lines()
                .skip(1)
                .toList();
        List<String> expected = Cli.output(words("tabular/sk_ct_null_category", "eval x x=~expected.npy"))
                .lines()
                .toList();
        assertEquals(expected.size(), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            assertEquals(
                    Double.parseDouble(expected.get(row).split(",", -1)[1]),
                    Double.parseDouble(rows.get(row).split(",", -1)[2]),
                    1e-5);
        }
    }
}
