package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.bench.check.GpuCheck;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.spi.DeviceInfo;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Verifies and benchmarks every GPU in under 8 minutes, and writes OUTDIR/report.json.",
        footer = {"%nExamples:", "  halfulp gpu-check results", "  halfulp gpu-check results --device cpu --quick"})
final class GpuCheckCommand implements Subcommand {
    private static final Duration BUDGET = Duration.ofSeconds(460);

    @Parameters(paramLabel = "OUTDIR", description = "Where the report and the logs go.")
    Path folder;

    @Option(names = "--device", paramLabel = "D", description = "A device to check, GPU or not. Default: every GPU.")
    List<String> devices = new ArrayList<>();

    @Option(names = "--quick", description = "Small sizes and short runs.")
    boolean quick;

    @Override
    public int run(Console console) {
        var absent = new ArrayList<String>();
        if (devices.isEmpty()) {
            findGpus(absent);
        }
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new FormatException(folder.toString(), e);
        }
        Path file = folder.resolve("report.json");
        var check = new GpuCheck(
                thisCommand(),
                folder,
                console::note,
                text -> WholeFile.write(file, out -> out.write(text.getBytes(UTF_8))));
        boolean passed = check.run(devices, absent, quick, BUDGET);
        if (devices.isEmpty()) {
            throw new DeviceException(
                    "no GPU was found (" + String.join("; ", absent) + "); --device cpu checks the CPU");
        }
        console.print(file + "\n");
        return passed ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
    }

    private void findGpus(List<String> absent) {
        for (String family : Backends.GPU_FAMILIES) {
            try {
                for (DeviceInfo device : Backends.devices(family)) {
                    if (device.gpu()) {
                        devices.add(device.name());
                    } else {
                        absent.add(device.name() + " is not a GPU");
                    }
                }
            } catch (DeviceException e) {
                absent.add(family + ": " + e.getMessage());
            }
        }
    }

    /** The words that start another process like this one. */
    private static List<String> thisCommand() {
        var words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        words.addAll(List.of(
                "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED", "--enable-native-access=ALL-UNNAMED"));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        return words;
    }
}
