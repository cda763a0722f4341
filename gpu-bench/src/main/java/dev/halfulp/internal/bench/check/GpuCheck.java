package dev.halfulp.internal.bench.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.toolchain.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Runs each step on each device in a process of its own, so that a crash or a hang costs no other step. The findings are
 * saved after every step.
 *
 * @param command the words that start {@code halfulp}
 * @param summary takes the lines that sum up each step as it ends
 */
public record GpuCheck(List<String> command, boolean quick, Consumer<String> summary, Consumer<Findings> save) {
    /** A step may take this many times its share of the time that is left. */
    private static final int LENIENCY = 3;

    /** A card that crashes more often than this in one step has told us enough. */
    private static final int MAX_RESTARTS = 8;

    /** The first GPU of each model among the devices of one back end. The reason for leaving out each other is added to a list. */
    public static List<String> oneOfEachModel(List<DeviceInfo> devices, List<String> absent) {
        var firstOfModel = new HashMap<String, String>();
        var chosen = new ArrayList<String>();
        for (DeviceInfo device : devices) {
            if (!device.gpu()) {
                absent.add(device.name() + " is not a GPU");
            } else if (firstOfModel.putIfAbsent(device.description(), device.name()) != null) {
                absent.add(device.name() + " is the same model as " + firstOfModel.get(device.description()));
            } else {
                chosen.add(device.name());
            }
        }
        return chosen;
    }

    /** Runs the steps, and returns whether all have passed. {@code absent} says why other devices are not checked. */
    public boolean run(List<String> devices, List<String> absent, Set<Step> steps, Duration budget) {
        var findings = new Findings(devices, absent, devices.size() * steps.size());
        save.accept(findings);
        long deadline = System.nanoTime() + budget.toNanos();
        int weightLeft =
                devices.size() * steps.stream().mapToInt(step -> step.weight).sum();
        // Each step runs on every device before the next does on any.
        for (Step step : steps.stream().sorted().toList()) {
            for (String device : devices) {
                weightLeft -= step.weight;
                double share = (double) (LENIENCY * step.weight) / (LENIENCY * step.weight + weightLeft);
                long now = System.nanoTime();
                StepResult result = run(step, device, now + (long) (share * (deadline - now)));
                findings.add(result);
                save.accept(findings);
                result.summary().forEach(summary);
            }
        }
        if (!devices.isEmpty()) {
            summary.accept(findings.verdict());
        }
        return findings.passed();
    }

    private StepResult run(Step step, String device, long deadline) {
        long start = System.nanoTime();
        try (var workspace = new Workspace()) {
            Path log = workspace.path("log");
            var draft = new Draft(Optional.of(workspace.path("draft")));
            var words = new ArrayList<>(command);
            words.addAll(step.arguments(quick));
            words.addAll(List.of(
                    "--device", device, "--draft", draft.file().orElseThrow().toString()));
            ProcessBuilder process = new ProcessBuilder(words)
                    .directory(log.getParent().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
            String outcome = finish(step, process, draft, deadline);
            return new StepResult(
                    device,
                    step,
                    outcome,
                    secondsSince(start),
                    draft.load().map(Draft.Contents::report),
                    new String(Files.readAllBytes(log), UTF_8).strip());
        } catch (IOException e) {
            return new StepResult(
                    device, step, "not run: " + e.getMessage(), secondsSince(start), Optional.empty(), "");
        }
    }

    /** Starts the process, and again after each crash for as long as that adds to the draft. Gives the step's outcome. */
    private static String finish(Step step, ProcessBuilder process, Draft draft, long deadline) throws IOException {
        Optional<Draft.Contents> before = Optional.empty();
        for (int restarts = 0; ; restarts++) {
            OptionalInt status = await(process.start(), deadline);
            Optional<Draft.Contents> saved = draft.load();
            if (status.isEmpty()) {
                return "out of time";
            } else if (saved.filter(Draft.Contents::complete).isPresent()) {
                return status.getAsInt() == 0 ? StepResult.PASSED : "failed";
            } else if (!step.resumes() || saved.equals(before) || restarts == MAX_RESTARTS) {
                return "ended with status " + status.getAsInt() + (saved.isEmpty() ? " and no report" : "");
            }
            before = saved;
        }
    }

    /** The exit status, or none if the process had to be killed. */
    private static OptionalInt await(Process process, long deadline) {
        Process ended = process.onExit()
                .completeOnTimeout(null, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .join();
        if (ended != null) {
            return OptionalInt.of(process.exitValue());
        }
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        // The next step should have the card to itself, but a process that is stuck in a driver may never end.
        process.onExit().completeOnTimeout(null, 2, TimeUnit.SECONDS).join();
        return OptionalInt.empty();
    }

    private static double secondsSince(long start) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) / 1e3;
    }
}
