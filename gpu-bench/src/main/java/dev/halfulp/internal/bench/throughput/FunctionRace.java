package dev.halfulp.internal.bench.throughput;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.internal.bench.ApiWorkload;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.InputDistribution;
import dev.halfulp.internal.bench.OrdinaryInputs;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.VectorApi;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Section;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Functions beside their peers on an array that the cache holds, for ordinary inputs and for awkward ones. */
public final class FunctionRace {
    private static final int CACHED = 1 << 16;

    /** A GPU needs far more elements to be busy. */
    private static final int ON_GPU = 1 << 22;

    private FunctionRace() {}

    public static Section run(Testbed testbed, List<MathFunction> functions, Stopwatch stopwatch) {
        int size =
                testbed.gpu().filter(gpu -> gpu.driver().wave().threads() > 1).isPresent() ? ON_GPU : CACHED;
        var section = Section.of(
                "functions",
                "Functions beside their peers",
                "JMH, " + size
                        + " elements, in f32 unless a row says f64. The ratio is to the peer's time on ordinary inputs, and in f64 the peer is our fast form. The last two columns are times relative to the"
                        + " same function on ordinary inputs; awkward inputs are a tenth zeros, negatives and NaN.",
                "function",
                "inputs",
                "contender",
                "ns an element",
                "ratio to peer",
                "bytes allocated",
                "awkward",
                "subnormal");
        for (MathFunction function : functions) {
            OrdinaryInputs ordinary = OrdinaryInputs.of(function);
            List<Contender.Ours> ours = Contenders.ours(function);
            Contender peer = testbed.isCpu()
                    ? VectorApi.nearest(function)
                    : Contenders.of(testbed, function, List.of()).stream()
                            .skip(ours.size())
                            .findFirst()
                            .orElse(ours.getFirst());
            List<float[]> firsts = List.of(
                    ordinary.sample(0, size),
                    awkward(ordinary, size),
                    InputDistribution.TRUE_SUBNORMAL.sample(size, 0));
            MemorySegment second = MemorySegment.ofArray(ordinary.sample(1, size));
            Function<float[], List<MemorySegment>> arguments =
                    first -> List.of(MemorySegment.ofArray(first), second).subList(0, function.arity());
            try (var race = new Race()) {
                ours.forEach(form -> firsts.forEach(
                        first -> race.add(form.name(), form.load(testbed, size), arguments.apply(first))));
                Contender.Present yardstick = peer instanceof Contender.Present present ? present : ours.getFirst();
                race.add(yardstick.name(), yardstick.load(testbed, size), arguments.apply(firsts.getFirst()));
                List<Race.Result> results = race.run(stopwatch, size);
                for (int k = 0; k < results.size(); k += firsts.size()) {
                    Race.Result plain = results.get(k);
                    boolean isPeer = k == results.size() - 1;
                    section.add(
                            function.cName(),
                            ordinary.description(),
                            plain.name(),
                            plain.time().over(size),
                            plain.ratio(),
                            (long) plain.timing().allocatedBytes(),
                            isPeer ? Section.ABSENT : results.get(k + 1).nanos() / plain.nanos(),
                            isPeer ? Section.ABSENT : results.get(k + 2).nanos() / plain.nanos());
                }
            }
            if (function.hasFastFormInDouble()) {
                inDouble(section, testbed, function, size, stopwatch);
            }
        }
        return section;
    }

    /** The exact f64 form, whose peer is the fast one. */
    private static void inDouble(
            Section section, Testbed testbed, MathFunction function, int size, Stopwatch stopwatch) {
        OrdinaryInputs ordinary = OrdinaryInputs.of(function);
        float[] floats = ordinary.sample(0, size);
        var random = new SplittableRandom(1);
        double[] values = IntStream.range(0, size)
                .mapToDouble(i -> floats[i] + random.nextDouble() * Math.ulp(floats[i]))
                .toArray();
        try (var race = new Race()) {
            for (Accuracy accuracy : List.of(Accuracy.EXACT, Accuracy.FAST)) {
                race.add(
                        new Contender.Ours(function, accuracy).name() + ", f64",
                        new ApiWorkload(
                                testbed,
                                DType.F64,
                                1,
                                size,
                                (x, result) -> result.assign(PublicFunctions.apply(function, x, accuracy))),
                        List.of(MemorySegment.ofArray(values)));
            }
            for (Race.Result result : race.run(stopwatch, size)) {
                section.add(
                        function.cName(),
                        ordinary.description(),
                        result.name(),
                        result.time().over(size),
                        result.ratio(),
                        (long) result.timing().allocatedBytes(),
                        Section.ABSENT,
                        Section.ABSENT);
            }
        }
    }

    private static float[] awkward(OrdinaryInputs ordinary, int size) {
        return InputDistribution.sample(size, 2, random -> {
            float value = ordinary.first().apply(random);
            return switch (random.nextInt(30)) {
                case 0 -> 0f;
                case 1 -> -Math.abs(value);
                case 2 -> Float.NaN;
                default -> value;
            };
        });
    }
}
