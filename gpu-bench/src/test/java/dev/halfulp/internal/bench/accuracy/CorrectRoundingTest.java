package dev.halfulp.internal.bench.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bench.OrdinaryInputs;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The f16 and f32 functions against MPFR, and all types against other projects' test values. */
class CorrectRoundingTest {
    private static final double[] SPECIAL = DoubleStream.of(
                    0,
                    Float.MIN_VALUE,
                    Float.MIN_NORMAL,
                    0.5,
                    1,
                    1.5,
                    2,
                    3,
                    0x1p23 + 1,
                    0x1p24,
                    0x1p70,
                    Float.MAX_VALUE,
                    Double.POSITIVE_INFINITY,
                    Double.NaN)
            .flatMap(value -> DoubleStream.of(value, -value))
            .toArray();

    private static double[] compute(String name, MathFunction function, DType dtype, double[] x, double[] y) {
        try (Device device = Device.open(name)) {
            Buffer result = device.allocate(dtype, x.length);
            List<Buffer> arguments = Stream.of(x, y)
                    .limit(function.arity())
                    .map(values -> {
                        Buffer argument = device.allocate(dtype, values.length);
                        argument.assign(device.upload(values).cast(dtype));
                        return argument;
                    })
                    .toList();
            result.assign(PublicFunctions.apply(function, arguments, Accuracy.EXACT));
            Buffer wide = device.allocate(DType.F64, x.length);
            wide.assign(result.cast(DType.F64));
            return wide.toDoubleArray();
        }
    }

    private static void check(MathFunction function, DType dtype, List<double[]> points) {
        Needs.tools(Tool.MPFR);
        Type type = Internals.type(dtype);
        double[] x = points.stream()
                .mapToDouble(point -> type.decode(type.encode(point[0])))
                .toArray();
        double[] y = points.stream()
                .mapToDouble(point -> type.decode(type.encode(point[point.length - 1])))
                .toArray();
        double[] results = compute("cpu", function, dtype, x, y);
        // An f32 atan2 can lie within 2^-250 of a midpoint.
        var mpfr = new Mpfr(dtype == DType.F16 ? 100 : 400);
        for (int i = 0; i < x.length; i++) {
            mpfr.of(function, x[i], y[i]);
            int at = i;
            Supplier<String> where = () ->
                    function + " in " + dtype + " of " + Double.toHexString(x[at]) + ", " + Double.toHexString(y[at]);
            if (dtype == DType.F64) {
                assertTrue(mpfr.ulpsFrom(results[i]) < 1, where);
            } else {
                assertEquals(
                        dtype == DType.F32 ? mpfr.toFloat() : type.decode(type.encode(mpfr.toDouble())),
                        results[i],
                        where);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void everyHalfAndEverySpecialValue(MathFunction function) {
        var random = new SplittableRandom(1);
        check(
                function,
                DType.F16,
                IntStream.range(0, 1 << 16)
                        .mapToObj(bits -> new double[] {
                            Type.F16.decode(bits), bits % 2 == 0 ? random.nextInt(-4, 5) : random.nextDouble(-3, 3)
                        })
                        .toList());
        for (DType dtype : DType.values()) {
            check(
                    function,
                    dtype,
                    DoubleStream.of(SPECIAL)
                            .boxed()
                            .flatMap(x -> DoubleStream.of(SPECIAL).mapToObj(y -> new double[] {x, y}))
                            .toList());
        }
    }

    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void theHardestInputs(MathFunction function) {
        List<double[]> points = Descriptor.of(function).hardest().stream()
                .gather(Gatherers.windowFixed(function.arity()))
                .map(point -> new double[] {point.getFirst(), point.getLast()})
                .toList();
        check(function, DType.F32, points);
        check(function, DType.F16, points);
    }

    @ParameterizedTest
    @EnumSource(names = {"POW", "ATAN2"})
    void theHardestKnownPairs(MathFunction function) throws IOException {
        check(
                function,
                DType.F32,
                Files.readAllLines(Needs.sharedData("math/core-math/" + function.cName() + "f.wc")).stream()
                        .map(CorrectRoundingTest::numbersOf)
                        .filter(pair -> pair.length > 0)
                        .toList());
    }

    /** Reads a line of CORE-MATH's worst cases. */
    static double[] numbersOf(String line) {
        return Stream.of(line.replaceAll("#.*", "")
                        .replaceAll("s?nan", "NaN")
                        .replace("inf", "Infinity")
                        .split(","))
                .filter(field -> !field.isBlank())
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @Test
    void exactAndHalfwayResults() {
        var powers = new ArrayList<double[]>();
        var angles = new ArrayList<double[]>();
        for (int odd = 1; odd < 6000; odd += 2) {
            for (double y : new double[] {2, 3, 5, 7, 15, -1}) {
                powers.add(new double[] {-odd, y});
            }
            powers.addAll(List.of(
                    new double[] {odd * odd, 1.5},
                    new double[] {odd * odd, 0.5},
                    new double[] {odd * 0x1p-75, 2},
                    new double[] {odd * 0x1p-50, 3},
                    new double[] {0x1p-100, odd / 64.0}));
            angles.addAll(List.of(new double[] {odd * 0x1p-149, 2}, new double[] {odd * 0x1p-100, 0x1p50}));
        }
        check(MathFunction.POW, DType.F32, powers);
        check(MathFunction.ATAN2, DType.F32, angles);
    }

    /** Pythagorean triples whose hypotenuse has one bit more than the type, and the triangles beside them. */
    @ParameterizedTest
    @CsvSource({"F16, 11", "F32, 24"})
    void hypotenusesOnAndNearAMidpoint(DType dtype, int bits) {
        var sides = new ArrayList<double[]>();
        var random = new SplittableRandom(3);
        while (sides.size() < 30_000) {
            double m = random.nextInt(1, (int) Math.pow(2, (bits + 1) / 2.0));
            double n = random.nextInt(1, (int) m + 1);
            if (Math.getExponent(m * m + n * n) == bits && Math.getExponent(m * m - n * n) < bits) {
                for (int off = -2; off <= 2; off += 2) {
                    sides.add(new double[] {m * m - n * n, 2 * m * n + off});
                }
            }
        }
        check(MathFunction.HYPOT, dtype, sides);
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(names = {"POW", "ATAN2", "HYPOT"})
    void tenMillionPairs(MathFunction function) {
        var random = new SplittableRandom(2);
        OrdinaryInputs ordinary = OrdinaryInputs.of(function);
        check(
                function,
                DType.F32,
                IntStream.range(0, 10_000_000)
                        .mapToObj(i -> new double[] {
                            i % 3 == 0
                                    ? Float.intBitsToFloat(random.nextInt())
                                    : ordinary.first().apply(random),
                            i % 9 == 0
                                    ? Float.intBitsToFloat(random.nextInt())
                                    : ordinary.second().apply(random)
                        })
                        .toList());
    }

    @Test
    void armsTestValues() throws IOException {
        int rows = 0;
        try (Stream<Path> files = Files.list(Needs.sharedData("math/arm"))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".tst")).toList()) {
                String name = file.getFileName().toString().replace(".tst", "");
                MathFunction function = MathFunction.named(name).orElseThrow();
                rows += checkArm(
                        function,
                        name.equals(function.cName()) ? DType.F64 : DType.F32,
                        Files.readAllLines(file).stream()
                                .filter(line -> line.startsWith("func=" + name + " "))
                                .toList());
            }
        }
        assertTrue(rows > 2000, rows + " rows");
    }

    /** A result with three more digits is truncated, and they say how far on the true one is. At 800 they leave it open. */
    private static int checkArm(MathFunction function, DType dtype, List<String> rows) {
        Type type = Internals.type(dtype);
        int digits = 2 * dtype.bytes();
        BiFunction<String, String, String> field =
                (row, key) -> row.replaceAll(".*\\b" + key + "=(\\S+).*", "$1").replace(".", "");
        Function<String, double[]> column = key -> rows.stream()
                .mapToDouble(row -> type.decode(Long.parseUnsignedLong(field.apply(row, key), 0, digits, 16)))
                .toArray();
        double[] x = column.apply("op1");
        double[] y = column.apply("op" + function.arity());
        double[] truncated = column.apply("result");
        double[] results = compute("cpu", function, dtype, x, y);
        for (int i = 0; i < x.length; i++) {
            String more = field.apply(rows.get(i), "result").substring(digits);
            int excess = more.isEmpty() ? 0 : Integer.parseInt(more, 16);
            long steps = type.encode(results[i]) - type.encode(truncated[i]);
            if (Double.isNaN(truncated[i])) {
                // These rows are for a signalling NaN, which is not told from a quiet one here.
                assertEquals(
                        function == MathFunction.POW && (x[i] == 1 || y[i] == 0) ? 1 : Double.NaN,
                        results[i],
                        rows.get(i));
            } else {
                assertTrue(
                        (dtype == DType.F32 && excess != 0x800)
                                ? steps == (excess > 0x800 ? 1 : 0)
                                : (steps == 0 || (steps == 1 && excess > 0)),
                        rows.get(i) + " gave " + Double.toHexString(results[i]));
            }
        }
        return rows.size();
    }
}
