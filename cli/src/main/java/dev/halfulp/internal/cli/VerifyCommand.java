package dev.halfulp.internal.cli;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.check.Verification;
import dev.halfulp.internal.report.JsonReport;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.TextReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Checks that a device keeps the contract. Exits with 1 if it does not.",
        footer = {
            "%nExamples:",
            "  halfulp verify conformance --device cuda:0",
            "  halfulp verify digests --device cuda:0"
        })
final class VerifyCommand implements Subcommand {
    enum Check {
        CONFORMANCE,
        DIGESTS
    }

    @Parameters(
            paramLabel = "conformance|digests",
            description = "The suite that every device passes, or each function on all 2^32 inputs.")
    Check check;

    @Option(names = "--quick", description = "Small sizes, or the digest of log alone.")
    boolean quick;

    @Option(names = "--json", description = "Prints JSON, and not tables.")
    boolean json;

    @Mixin
    DeviceOptions device;

    @Override
    public int run(Console console) {
        try (Testbed testbed = device.openTestbed()) {
            Report report = check == Check.CONFORMANCE
                    ? Verification.conformance(testbed, quick)
                    : Verification.digests(testbed, quick);
            console.print(json ? JsonReport.of(report) : TextReport.of(report));
            return report.passed() ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
        }
    }
}
