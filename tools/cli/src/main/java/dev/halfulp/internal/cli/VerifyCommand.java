package dev.halfulp.internal.cli;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.check.Verification;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.math.MathFunction;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Checks that a device keeps the contract. Exits with 1 if it does not.",
        footer = {
            "%nExamples:",
            "  halfulp verify conformance --device cuda:0",
            "  halfulp verify digests --device cuda:0",
            "  halfulp verify digests exp tanh --device cpu"
        })
final class VerifyCommand implements Subcommand {
    enum Check {
        CONFORMANCE,
        DIGESTS
    }

    @Parameters(
            index = "0",
            paramLabel = "conformance|digests",
            description = "The suite that every device passes, or each function on all 2^32 inputs.")
    Check check;

    @Parameters(index = "1..*", paramLabel = "FN", description = "The functions for digests. Default: all.")
    List<String> names = new ArrayList<>();

    @Option(names = "--quick", description = "Small sizes, or the digest of log alone.")
    boolean quick;

    @Mixin
    ReportOutput report;

    @Mixin
    DeviceOptions device;

    @Override
    public int run(Console console) {
        if (check == Check.CONFORMANCE && !names.isEmpty()) {
            throw new IllegalArgumentException("verify conformance takes no functions");
        }
        List<MathFunction> functions = functions();
        report.prepare();
        try (Testbed testbed = device.openTestbed()) {
            return report.publish(
                    check == Check.CONFORMANCE
                            ? Verification.conformance(testbed, quick, report.draft())
                            : Verification.digests(testbed, functions, report.draft()),
                    console);
        }
    }

    private List<MathFunction> functions() {
        if (names.isEmpty() && quick) {
            return List.of(MathFunction.LOG);
        } else if (names.isEmpty() || names.equals(List.of("all"))) {
            return Digests.CORRECT.keySet().stream().sorted().toList();
        }
        List<MathFunction> functions =
                names.stream().map(FunctionOptions::function).distinct().toList();
        for (MathFunction function : functions) {
            if (function.arity() > 1) {
                throw new IllegalArgumentException(function.cName() + " takes two arguments, so it has no digest");
            }
        }
        return functions;
    }
}
