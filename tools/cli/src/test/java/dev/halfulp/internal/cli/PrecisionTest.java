package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Beside 20,000, fixed16 rounds 0.25 to nothing, so the product of the row and the column is 0.25 in full and 0 in fixed16. */
class PrecisionTest {
    @TempDir
    Path folder;

    private String row;
    private String column;
    private String model;

    @BeforeEach
    void writeFiles() throws IOException {
        row = Files.writeString(folder.resolve("row.csv"), "a,b\n20000,0.25\n20000,0.25\n")
                .toString();
        column = Files.writeString(folder.resolve("column.csv"), "p,q\n0,0\n1,1\n")
                .toString();
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, -1, 2);
        writer.output(writer.node("MatMul", x, writer.weights(new float[] {0, 1}, 2, 1)), DataType.F32);
        model = Files.write(folder.resolve("m.onnx"), writer.toBytes()).toString();
    }

    private static double last(String output) {
        return Double.parseDouble(output.strip().replaceAll("(?s).*[,\\s]", ""));
    }

    @Test
    void evalAndPredictTakeIt() {
        assertEquals(0.25, last(Cli.output("eval", "x @ w", "x=" + row, "w=" + column)));
        assertEquals(0, last(Cli.output("eval", "x @ w", "x=" + row, "w=" + column, "--precision", "fixed16")));
        assertEquals(0.25, last(Cli.output("predict", "--model", model, "--data", row, "--precision", "full")));
        assertEquals(0, last(Cli.output("predict", "--model", model, "--data", row, "--precision", "fixed16")));
    }

    @Test
    void runTakesIt() throws IOException {
        Cli.output("run", model, "x=" + row, "--precision", "fixed16", "-o", folder.toString());
        byte[] written = Files.readAllBytes(folder.resolve("node0.npy"));
        assertArrayEquals(new byte[8], Arrays.copyOfRange(written, written.length - 8, written.length));
    }

    @Test
    void emitShowsTheIntegerInstructions() {
        assertTrue(Cli.output("emit", "a @ b", "--precision", "fixed16", "--target", "ptx:sm_90")
                .contains("mma.sync"));
        assertTrue(Cli.output("emit", "a @ b", "--precision", "fixed16", "--target", "x86:avx2")
                .contains("vpmaddwd"));
    }

    @Test
    void doublesAreRefused() {
        Cli.assertRefused(
                2,
                "takes f32 or f16",
                "eval",
                "x @ w",
                "x=" + row,
                "w=" + column,
                "--dtype",
                "f64",
                "--precision",
                "fixed16");
    }
}
