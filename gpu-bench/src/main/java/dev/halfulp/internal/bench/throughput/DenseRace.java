package dev.halfulp.internal.bench.throughput;

import static dev.halfulp.internal.bench.throughput.HandLoops.A;
import static dev.halfulp.internal.bench.throughput.HandLoops.B;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bench.ApiWorkload;
import dev.halfulp.internal.bench.HostWorkload;
import dev.halfulp.internal.bench.InputDistribution;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.report.Section;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.lucene.util.VectorUtil;

/** The dense kernels beside hand-written loops, a matrix-vector product beside Lucene, and f16 beside f32. */
public final class DenseRace {
    private static final int ROW = 768;
    private static final int CACHED_ROWS = 128;

    /** A kernel, under its name in ML.NET. Its work gets the arguments, and an array to update. */
    private record Dense(String name, int arity, BiConsumer<List<Buffer>, Buffer> work, HostWorkload.Loop byHand) {}

    private final Testbed testbed;
    private final Stopwatch stopwatch;
    private final Section section = Section.of(
            "dense",
            "Dense kernels beside their peers",
            "JMH. The peers run on one thread of the CPU; on any other device the kernels are timed beside a copy.",
            "kernel",
            "elements",
            "ns an element",
            "peer",
            "peer ns an element",
            "ratio to peer",
            "bytes allocated");

    public DenseRace(Testbed testbed, Stopwatch stopwatch) {
        this.testbed = testbed;
        this.stopwatch = stopwatch;
    }

    /** Runs the kernels at a length that is a multiple of 64, and the dots in f16 and f32 at four times that. */
    public Section run(int length) {
        List<MemorySegment> values = List.of(sample(length, 1), sample(length, 2));
        for (Dense kernel : kernels()) {
            List<MemorySegment> arguments = values.subList(0, kernel.arity());
            try (var race = new Race()) {
                race.add(
                        kernel.name(),
                        new ApiWorkload(testbed, DType.F32, kernel.arity(), length, kernel.work()),
                        arguments);
                if (testbed.isCpu()) {
                    race.add(
                            "hand-written Vector API",
                            new HostWorkload(kernel.arity(), length, kernel.byHand()),
                            arguments);
                } else {
                    race.add(
                            "copy",
                            new ApiWorkload(testbed, DType.F32, 1, length, (x, y) -> y.assign(x.getFirst())),
                            values.subList(0, 1));
                }
                record(race, length);
            }
        }
        if (testbed.isCpu()) {
            matrixTimesVector();
        }
        halvesBesideFloats(4 * length);
        return section;
    }

    private static List<Dense> kernels() {
        return List.of(
                map("AddScalarU", 1, (_, d) -> d.assign(d.add(A))),
                map("Scale", 1, (_, d) -> d.assign(d.mul(A))),
                map("ScaleSrcU", 1, (x, d) -> d.assign(x.getFirst().mul(A))),
                map("ScaleAddU", 1, (_, d) -> d.assign(d.add(B).mul(A))),
                map("AddU", 1, (x, d) -> d.assign(d.add(x.getFirst()))),
                map("AddScaleU", 1, (x, d) -> d.assign(d.add(x.getFirst().mul(A)))),
                map(
                        "AddScaleCopyU",
                        2,
                        (x, d) -> d.assign(x.getLast().add(x.getFirst().mul(A)))),
                map("MulElementWiseU", 2, (x, d) -> d.assign(x.getFirst().mul(x.getLast()))),
                map("SdcaL1UpdateU", 2, (x, w) -> {
                    Expr updated = x.getLast().add(x.getFirst().mul(A));
                    var both = new LinkedHashMap<Buffer, Expr>();
                    both.put(x.getLast(), updated);
                    both.put(w, updated.shrink(B));
                    Buffer.assignAll(both);
                }),
                reduction("Sum", 1, (x, _) -> x.sum(), (sum, x, _) -> sum.add(x)),
                reduction("SumSqU", 1, (x, _) -> x.dot(x), (sum, x, _) -> x.fma(x, sum)),
                reduction(
                        "SumSqDiffU",
                        1,
                        (x, _) -> x.squaredDistance(Expr.of(B)),
                        (sum, x, _) -> x.sub(B).fma(x.sub(B), sum)),
                reduction("SumAbsU", 1, (x, _) -> x.abs().sum(), (sum, x, _) -> sum.add(x.abs())),
                reduction(
                        "SumAbsDiffU",
                        1,
                        (x, _) -> x.sub(B).abs().sum(),
                        (sum, x, _) -> sum.add(x.sub(B).abs())),
                reduction("MaxAbsU", 1, (x, _) -> x.maxAbs(), (most, x, _) -> most.max(x.abs())),
                reduction(
                        "MaxAbsDiffU",
                        1,
                        (x, _) -> x.sub(B).maxAbs(),
                        (most, x, _) -> most.max(x.sub(B).abs())),
                reduction("DotU", 2, Expr::dot, (sum, x, y) -> x.fma(y, sum)),
                reduction(
                        "Dist2",
                        2,
                        Expr::squaredDistance,
                        (sum, x, y) -> x.sub(y).fma(x.sub(y), sum)));
    }

    private static Dense map(String name, int arity, BiConsumer<List<Buffer>, Buffer> work) {
        return new Dense(name, arity, work, HandLoops.maps().get(name));
    }

    private static Dense reduction(String name, int arity, BiConsumer<Buffer, Buffer> work, HandLoops.Step step) {
        return new Dense(
                name,
                arity,
                (x, _) -> work.accept(x.getFirst(), x.getLast()),
                HandLoops.reduction(step, name.startsWith("Max")));
    }

    private void matrixTimesVector() {
        int length = CACHED_ROWS * ROW;
        float[][] rows = IntStream.range(0, CACHED_ROWS)
                .mapToObj(row -> sample(ROW, row).toArray(JAVA_FLOAT))
                .toArray(float[][]::new);
        float[] vector = sample(ROW, -1).toArray(JAVA_FLOAT);
        try (var race = new Race()) {
            race.add(
                    "MatMul, " + CACHED_ROWS + " rows of " + ROW,
                    new ApiWorkload(
                            testbed,
                            DType.F32,
                            2,
                            length,
                            (x, y) -> y.slice(0, CACHED_ROWS)
                                    .assign(x.getFirst()
                                            .asMatrix(CACHED_ROWS, ROW)
                                            .times(x.getLast().slice(0, ROW)))),
                    List.of(sample(length, 1), sample(length, 2)));
            race.add(
                    "Lucene dotProduct",
                    new HostWorkload(1, CACHED_ROWS, (_, _, results) -> {
                        for (int row = 0; row < CACHED_ROWS; row++) {
                            results[row] = VectorUtil.dotProduct(rows[row], vector);
                        }
                    }),
                    List.of());
            record(race, length);
        }
    }

    private void halvesBesideFloats(int length) {
        MemorySegment floats = sample(length, 3);
        var halves = new short[length];
        for (int i = 0; i < length; i++) {
            halves[i] = Float.floatToFloat16(floats.getAtIndex(JAVA_FLOAT, i));
        }
        try (var race = new Race()) {
            for (DType dtype : List.of(DType.F16, DType.F32)) {
                MemorySegment values = dtype == DType.F16 ? MemorySegment.ofArray(halves) : floats;
                race.add(
                        "DotU in " + dtype,
                        new ApiWorkload(
                                testbed,
                                dtype,
                                2,
                                length,
                                (x, _) -> x.getFirst().dot(x.getLast())),
                        List.of(values, values));
            }
            record(race, length);
        }
    }

    private void record(Race race, int length) {
        List<Race.Result> results = race.run(stopwatch, length);
        Race.Result ours = results.getFirst();
        section.add(
                ours.name(),
                length,
                ours.time().over(length),
                results.getLast().name(),
                results.getLast().time().over(length),
                ours.ratio(),
                (long) ours.timing().allocatedBytes());
    }

    private static MemorySegment sample(int length, long seed) {
        return MemorySegment.ofArray(InputDistribution.sample(length, seed, random -> random.nextFloat(-1, 1)));
    }
}
