package dev.halfulp.internal.bench.cold;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The first calls of an expression in a program that uses the library, beside the same loop in plain Java. */
public final class FirstCalls {
    private static final String PLAIN = "plain";

    /** The lines that a child prints, in milliseconds. */
    private static final int OPEN = 0;

    private static final int FIRST = 1;
    private static final int SECOND = 2;
    private static final int BEST = 3;

    private FirstCalls() {}

    /** Starts new JVMs with some words that end in the class path. */
    public static Section run(List<String> java, String device, boolean quick) {
        int length = quick ? 1 << 16 : 1 << 22;
        int rounds = quick ? 1 : 5;
        var ours = new ArrayList<Run>();
        var plain = new ArrayList<Run>();
        try (var workspace = new Workspace()) {
            for (int round = 0; round < rounds; round++) {
                for (String side : List.of(device, PLAIN)) {
                    var command = new ArrayList<>(java);
                    command.addAll(List.of(FirstCalls.class.getName(), side, "" + length, quick ? "0" : "700"));
                    (side.equals(PLAIN) ? plain : ours).add(Run.of(command, Map.of(), workspace.path("log")));
                }
            }
        }
        var section = Section.of(
                "first_calls",
                "The first calls in a new JVM",
                "Milliseconds for log(x)*exp(x)+tanh(x) on " + length + " floats and one thread, as medians of "
                        + rounds + " JVMs with no ahead-of-time cache. The best call is that of a further 0.7 s.",
                "work",
                "time",
                "beside",
                "its time",
                "ratio");
        double first = Run.median(ours, run -> run.number(FIRST));
        double second = Run.median(ours, run -> run.number(SECOND));
        double best = Run.median(ours, run -> run.number(BEST));
        double plainFirst = Run.median(plain, run -> run.number(FIRST));
        double plainBest = Run.median(plain, run -> run.number(BEST));
        section.add(
                "open and upload",
                Run.median(ours, run -> run.number(OPEN)),
                Section.ABSENT,
                Section.ABSENT,
                Section.ABSENT);
        section.add("first call", first, "plain Java's first pass", plainFirst, first / plainFirst);
        section.add("second call", second, "the best call", best, second / best);
        section.add("best call", best, "plain Java's best pass", plainBest, best / plainBest);
        return section;
    }

    /** The child. It takes a device or {@link #PLAIN}, the length, and the milliseconds for finding the best call. */
    static void main(String[] arguments) {
        var x = new float[Integer.parseInt(arguments[1])];
        var random = new SplittableRandom(1);
        for (int i = 0; i < x.length; i++) {
            x[i] = random.nextFloat(0.1f, 10);
        }
        long budget = Long.parseLong(arguments[2]);
        long start = System.nanoTime();
        if (arguments[0].equals(PLAIN)) {
            var y = new float[x.length];
            time(start, budget, () -> {
                for (int i = 0; i < x.length; i++) {
                    y[i] = (float) Math.log(x[i]) * (float) Math.exp(x[i]) + (float) Math.tanh(x[i]);
                }
            });
            return;
        }
        try (Device device = Device.open(arguments[0], 1, Long.MAX_VALUE)) {
            Buffer in = device.upload(x);
            Buffer out = device.allocate(DType.F32, x.length);
            time(start, budget, () -> out.assign(in.log().mul(in.exp()).add(in.tanh())));
        }
    }

    private static void time(long start, long budget, Runnable call) {
        var times = new double[BEST + 1];
        times[OPEN] = millisSince(start);
        times[FIRST] = time(call);
        times[SECOND] = time(call);
        times[BEST] = times[SECOND];
        for (long since = System.nanoTime(); millisSince(since) < (double) budget; ) {
            times[BEST] = Math.min(times[BEST], time(call));
        }
        for (double time : times) {
            System.out.println(time);
        }
    }

    private static double time(Runnable call) {
        long start = System.nanoTime();
        call.run();
        return millisSince(start);
    }

    private static double millisSince(long start) {
        return (double) (System.nanoTime() - start) / 1e6;
    }
}
