package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import java.util.Comparator;
import java.util.List;

/** The conformance suite and the digests, as reports. */
public final class Verification {
    private Verification() {}

    public static Report conformance(Testbed testbed, boolean quick, Draft draft) {
        var section = Section.of(
                "conformance",
                "Conformance",
                "The cases that every device passes, bit for bit.",
                "case",
                "seconds",
                "outcome");
        // The cases that cover each schedule once, and those that start threads, come first, in case time runs out.
        List<Checklist.Item> items = Suite.cases(quick ? Scale.TINY : Scale.NORMAL).stream()
                .sorted(Comparator.comparing(each -> !each.core() && !each.startsThreads()))
                .map(each -> timed(each.name(), () -> each.run(testbed.device())))
                .toList();
        return Checklist.run(testbed, section, items, draft);
    }

    /** Checks the digests of some functions, each of which has one argument. */
    public static Report digests(Testbed testbed, List<MathFunction> functions, Draft draft) {
        var section = Section.of(
                "digests",
                "Digests",
                "One sum over the results for all 2^32 inputs, against that of the correctly rounded function.",
                "function",
                "seconds",
                "outcome");
        List<Checklist.Item> items = functions.stream()
                .map(function -> timed(function.cName(), () -> checkDigest(testbed, function)))
                .toList();
        return Checklist.run(testbed, section, items, draft);
    }

    private static void checkDigest(Testbed testbed, MathFunction function) {
        long digest = Digests.of(testbed.backend(), function);
        long correct = Digests.CORRECT.get(function);
        if (digest != correct) {
            throw new AssertionError(
                    "the digest is " + Long.toHexString(digest) + ", not " + Long.toHexString(correct));
        }
    }

    private static Checklist.Item timed(String name, Runnable check) {
        return new Checklist.Item(name, () -> {
            long start = System.nanoTime();
            check.run();
            return List.of((System.nanoTime() - start) / 1e9, "passed");
        });
    }
}
