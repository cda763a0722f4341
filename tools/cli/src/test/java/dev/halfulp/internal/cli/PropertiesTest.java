package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.io.TempDir;

/** What every parser must give back of seeded, valid input. */
class PropertiesTest {
    private static final int SEEDS = 30;

    @TempDir
    Path folder;

    private final SplittableRandom random;

    PropertiesTest(RepetitionInfo repetition) {
        random = new SplittableRandom(repetition.getCurrentRepetition());
    }

    /** Text with only the brackets that it needs, how tightly its top binds, and its value. */
    private record Written(String text, int binding, double value) {
        String within(int needed) {
            return binding < needed ? "(" + text + ")" : text;
        }
    }

    private Written expression(int depth) {
        if (depth == 0) {
            double value = random.nextDouble(0.5, 9);
            return new Written(random.nextBoolean() ? Double.toString(value) : Double.toHexString(value), 4, value);
        }
        Written a = expression(random.nextInt(depth));
        Written b = expression(depth - 1);
        return switch (random.nextInt(7)) {
            case 0 -> new Written(a.within(1) + " + " + b.within(2), 1, a.value() + b.value());
            case 1 -> new Written(a.within(1) + "-" + b.within(2), 1, a.value() - b.value());
            case 2 -> new Written(a.within(2) + "*" + b.within(3), 2, a.value() * b.value());
            case 3 -> new Written(a.within(2) + " /" + b.within(3), 2, a.value() / b.value());
            case 4 -> new Written("-" + b.within(3), 3, -b.value());
            case 5 -> new Written(a.within(1) + "<" + b.within(1), 0, a.value() < b.value() ? 1 : 0);
            default -> new Written("maximum(" + a.text() + ", " + b.text() + ")", 4, Math.max(a.value(), b.value()));
        };
    }

    @RepeatedTest(SEEDS)
    void anExpressionMeansWhatJavaMeansByIt() {
        Written written = expression(7);
        assertEquals(written.value() + "\n", run("eval", written.text(), "--dtype", "f64"), written.text());
    }

    @RepeatedTest(SEEDS)
    void anyBitsSurviveText() throws IOException {
        DType dtype = List.of(DType.values()).get(random.nextInt(3));
        NdArray array = NdArray.allocate(List.of(random.nextLong(2, 9), random.nextLong(2, 9)), dtype);
        for (long i = 0; i < array.length(); i++) {
            double value = Internals.type(dtype).decode(random.nextLong());
            array.set(i, Double.isNaN(value) ? Double.NaN : value);
        }
        WholeFile.write(folder.resolve("first.npy"), new ArrayWriter(array, false)::writeNpy);
        String text = run("eval", "x", "x=" + folder.resolve("first.npy"));
        String saved = List.of(
                        text,
                        text.replace(",", "\t"),
                        text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"))
                .get(random.nextInt(3));
        run("eval", "x", "x=" + write("x.csv", saved), "--dtype", dtype.name(), "-o", folder + "/second.npy");
        assertEquals(-1, Files.mismatch(folder.resolve("first.npy"), folder.resolve("second.npy")), saved);
    }

    @RepeatedTest(SEEDS)
    void everyFormatOfTheSameRowsScoresAlike() throws IOException {
        int width = random.nextInt(3, 9);
        int[][] rows = IntStream.range(0, random.nextInt(2, 9))
                .mapToObj(_ -> random.ints(width, -9, 10).toArray())
                .toArray(int[][]::new);
        int[] weights = random.ints(width, -9, 10).toArray();
        String model = write(
                "model",
                "solver_type L2R_L2LOSS_SVR\nnr_class 2\nnr_feature " + width + "\nbias -1\nw\n"
                        + joined(width, "\n", k -> "" + weights[k]));
        ByteBuffer vectors = ByteBuffer.allocate(4 * rows.length * (width + 1)).order(ByteOrder.LITTLE_ENDIAN);
        for (int[] row : rows) {
            vectors.putInt(width);
            IntStream.of(row).forEach(vectors::putFloat);
        }
        String expected = joined(
                rows.length,
                "",
                row -> IntStream.range(0, width)
                                .map(k -> rows[row][k] * weights[k])
                                .sum() + ".0\n");
        for (String data : List.of(
                Files.write(folder.resolve("rows.fvecs"), vectors.array()).toString(),
                write("rows.csv", joined(rows.length, "\n", row -> joined(width, ",", k -> "" + rows[row][k]))),
                write(
                        "rows.libsvm",
                        joined(
                                rows.length,
                                "\n",
                                row -> "1"
                                        + joined(
                                                width,
                                                "",
                                                k -> rows[row][k] == 0 ? "" : " " + (k + 1) + ":" + rows[row][k]))),
                write(
                        "rows.vec",
                        joined(rows.length, "\n", row -> "word " + joined(width, " ", k -> "" + rows[row][k]))))) {
            assertEquals(
                    "label\n" + expected,
                    run("predict", "--model", model, "--data", data).replaceAll("(id|word),", ""),
                    data);
        }
    }

    private static String joined(int count, String between, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(between));
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static String run(String... words) {
        return Cli.output(Stream.concat(Stream.of(words), Stream.of("--device", "reference"))
                .toArray(String[]::new));
    }
}
