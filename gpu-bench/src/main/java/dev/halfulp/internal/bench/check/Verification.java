package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import java.util.List;
import java.util.TreeSet;

/** The conformance suite and the digests, as reports. */
public final class Verification {
    private static final String PASSED = "passed";

    private Verification() {}

    public static Report conformance(Testbed testbed, boolean quick) {
        var section = Section.of(
                "conformance",
                "Conformance",
                "The cases that every device passes, bit for bit.",
                "case",
                "seconds",
                "outcome");
        for (Case each : Suite.cases(quick ? Scale.TINY : Scale.NORMAL)) {
            attempt(section, each.name(), () -> each.run(testbed.device()));
        }
        return report(testbed, section);
    }

    public static Report digests(Testbed testbed, boolean quick) {
        var section = Section.of(
                "digests",
                "Digests",
                "One sum over the results for all 2^32 inputs, against that of the correctly rounded function.",
                "function",
                "seconds",
                "outcome");
        for (MathFunction function :
                quick ? List.of(MathFunction.LOG) : List.copyOf(new TreeSet<>(Digests.CORRECT.keySet()))) {
            attempt(section, function.cName(), () -> {
                long digest = Digests.of(testbed.backend(), function);
                if (digest != Digests.CORRECT.get(function)) {
                    throw new AssertionError("the digest is " + Long.toHexString(digest) + ", not "
                            + Long.toHexString(Digests.CORRECT.get(function)));
                }
            });
        }
        return report(testbed, section);
    }

    private static void attempt(Section section, String name, Runnable check) {
        long start = System.nanoTime();
        String outcome = PASSED;
        try {
            check.run();
        } catch (RuntimeException | AssertionError e) {
            outcome = "FAILED: " + e;
        }
        section.add(name, (System.nanoTime() - start) / 1e9, outcome);
    }

    private static Report report(Testbed testbed, Section section) {
        return testbed.report(
                List.of(section),
                section.rows().stream().allMatch(row -> row.getLast().equals(PASSED)));
    }
}
