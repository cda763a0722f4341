package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.beust.jcommander.Parameter;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.bench.check.GpuCheck;
import dev.halfulp.internal.bench.check.Step;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.WholeFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

final class GpuCheckCommand implements Subcommand {
    Path folder;

    @Parameter(
            names = "--device",
            splitter = Arguments.Unsplit.class,
            placeholder = "D",
            description = "A device to check, GPU or not. Default: one GPU of each model, through each back end.")
    List<String> devices = new ArrayList<>();

    @Parameter(
            names = "--steps",
            placeholder = "STEP",
            description = "Some of single_wave, conformance, digests, pytorch, models and kernels. Default: all.")
    Set<Step> steps = EnumSet.allOf(Step.class);

    @Parameter(names = "--seconds", placeholder = "N", description = "The time that all the steps share. Default: 460.")
    int seconds = 460;

    @Parameter(names = "--quick", description = "Small sizes and short runs.")
    boolean quick;

    @Override
    public Usage usage() {
        return new Usage(
                "Verifies and benchmarks the GPUs in under 8 minutes, and writes OUTDIR/report.json and report.html.",
                List.of("gpu-check results", "gpu-check results --device cpu --quick"));
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.one("OUTDIR", "Where the report goes.", word -> folder = Path.of(word)));
    }

    @Override
    public int run(Console console) {
        if (seconds < 1) {
            throw new IllegalArgumentException("--seconds takes a number of at least 1, not " + seconds);
        }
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
        var check = new GpuCheck(thisCommand(), quick, console.err()::println, findings -> {
            write(file, findings.json());
            write(folder.resolve("report.html"), findings.html());
        });
        boolean passed = check.run(devices.stream().distinct().toList(), absent, steps, Duration.ofSeconds(seconds));
        if (devices.isEmpty()) {
            throw new DeviceException(
                    "no GPU was found (" + String.join("; ", absent) + "); --device cpu checks the CPU");
        }
        console.print(file + "\n");
        return passed ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
    }

    private static void write(Path file, String text) {
        WholeFile.write(file, out -> out.write(text.getBytes(UTF_8)));
    }

    private void findGpus(List<String> absent) {
        for (String family : Backends.GPU_FAMILIES) {
            try {
                devices.addAll(GpuCheck.oneOfEachModel(Backends.devices(family), absent));
            } catch (DeviceException e) {
                absent.add(family + ": " + e.getMessage());
            }
        }
    }

    /** The words that start another process like this one, with the Vector API, which is a contender on cpu. */
    private static List<String> thisCommand() {
        var words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        words.addAll(List.of("--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        return words;
    }
}
