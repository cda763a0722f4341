package dev.halfulp.internal.cli;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.check.Verification;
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

    @Mixin
    ReportOutput report;

    @Mixin
    DeviceOptions device;

    @Override
    public int run(Console console) {
        report.prepare();
        try (Testbed testbed = device.openTestbed()) {
            return report.publish(
                    check == Check.CONFORMANCE
                            ? Verification.conformance(testbed, quick, report.draft())
                            : Verification.digests(testbed, quick, report.draft()),
                    console);
        }
    }
}
