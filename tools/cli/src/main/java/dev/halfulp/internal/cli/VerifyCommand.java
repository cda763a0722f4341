package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.check.Verification;
import dev.halfulp.internal.conformance.Digests;
import dev.halfulp.internal.math.MathFunction;
import java.util.ArrayList;
import java.util.List;

final class VerifyCommand implements Subcommand {
    enum Check {
        CONFORMANCE,
        DIGESTS
    }

    Check check;

    final List<String> names = new ArrayList<>();

    @Parameter(names = "--quick", description = "Small sizes, or the digest of log alone.")
    boolean quick;

    @ParametersDelegate
    final ReportOutput report = new ReportOutput();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @Override
    public Usage usage() {
        return new Usage(
                "Checks that a device keeps the contract. Exits with 1 if it does not.",
                List.of(
                        "verify conformance --device cuda:0",
                        "verify digests --device cuda:0",
                        "verify digests exp tanh --device cpu"));
    }

    @Override
    public List<Operand> operands() {
        return List.of(
                Operand.one(
                        "conformance|digests",
                        "The suite that every device passes, or each function on all 2^32 inputs.",
                        word -> check = Arguments.constant(Check.class, "the check", word)),
                Operand.rest("FN", "The functions for digests. Default: all.", names::add));
    }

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
