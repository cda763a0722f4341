package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MissingValuesTest {
    @TempDir
    Path folder;

    private String file(String name, String lines) throws IOException {
        return Files.writeString(folder.resolve(name), lines.replace('/', '\n') + "\n")
                .toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,b,c/1,,3/,5,      | 1.0,NaN,3.0/NaN,5.0,NaN
            1,,/4,5,6           | 1.0,NaN,NaN/4.0,5.0,6.0
            a,b/,/1,2//,/3,4    | NaN,NaN/1.0,2.0/NaN,NaN/3.0,4.0
            a,b/NA,null/1,?     | NaN,NaN/1.0,NaN
            a;b/1,5;/;2,5       | 1.5,NaN/NaN,2.5
            a/1/""/3            | 1.0/NaN/3.0
            Title,/,/a,b/m,s/1,/2,3 | 1.0,NaN/2.0,3.0
            """)
    void noRowIsLost(String text, String values) throws IOException {
        assertEquals(
                values.replace('/', '\n') + "\n",
                Cli.output("eval", "x", "x=" + file("x.csv", text), "--missing", "nan"));
    }

    @Test
    void aShortRowIsStillAnError() throws IOException {
        Cli.assertRefused(2, "line 3: the row has 1", "eval", "x", "x=" + file("x.csv", "a,b/3,4/5"), "--missing=nan");
    }

    @Test
    void aTransformFillsTheGapsOfALinearModel() throws IOException {
        String weights = folder.resolve("w.npy").toString();
        Cli.output("eval", "w", "w=" + file("w.csv", "1/10"), "-o", weights);
        String data = "--data=" + file("x.csv", "id,a,b/p,,/,,/q,2,/r,1,2/#s,,1");
        Cli.assertRefused(
                2,
                "--missing nan",
                "predict",
                "--model",
                weights,
                "--id-column=id",
                "--data=" + file("y.csv", "id,a,b/r,1,2/q,2,"));
        assertEquals(
                "id,label\np,NaN\nq,NaN\nr,21.0\n\"#s\",NaN\n",
                Cli.output("predict", "--model", weights, data, "--id-column=id", "--missing=nan"));
        assertEquals(
                "id,label\np,33.0\nq,32.0\nr,21.0\n\"#s\",13.0\n",
                Cli.output(
                        "predict",
                        "--model",
                        weights,
                        data,
                        "--id-column=id",
                        "--missing=nan",
                        "--transform=where(isnan(x),3,x)"));
    }
}
