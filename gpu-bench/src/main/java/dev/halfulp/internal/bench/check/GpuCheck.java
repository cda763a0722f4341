package dev.halfulp.internal.bench.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.halfulp.internal.report.JsonReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs each check on each device in a process of its own, so that a crash or a hang costs only that step. The report is
 * saved after every step.
 *
 * @param command the words that start {@code halfulp}
 * @param folder where each step's output goes
 */
public record GpuCheck(List<String> command, Path folder, Consumer<String> progress, Consumer<String> save) {
    /** A step may take this many times its even share of the time that is left. */
    private static final int LENIENCY = 3;

    private record Step(String device, String name, List<String> arguments) {}

    /** Says whether every step has passed. The other strings say why further devices are not among these. */
    public boolean run(List<String> devices, List<String> absent, boolean quick, Duration budget) {
        JsonObject report = JsonReport.document();
        report.addProperty("date", Instant.now().toString());
        report.addProperty("java", Runtime.version().toString());
        report.addProperty("complete", false);
        report.addProperty("passed", false);
        report.add("absent", new Gson().toJsonTree(absent));
        var cards = new JsonObject();
        report.add("devices", cards);
        save.accept(JsonReport.print(report));
        var steps = new ArrayDeque<>(steps(devices, quick));
        long deadline = System.nanoTime() + budget.toNanos();
        boolean passed = !devices.isEmpty();
        while (!steps.isEmpty()) {
            long allowed = (deadline - System.nanoTime()) * LENIENCY / (steps.size() + LENIENCY - 1);
            Step step = steps.remove();
            JsonObject result = run(step, allowed);
            JsonObject card = cards.asMap()
                    .computeIfAbsent(step.device(), _ -> new JsonObject())
                    .getAsJsonObject();
            if (result.has("description")) {
                card.add("description", result.remove("description"));
            }
            card.add(step.name(), result);
            String outcome = result.get("outcome").getAsString();
            passed &= outcome.equals("passed");
            progress.accept(step.device() + " " + step.name() + ": " + outcome);
            report.addProperty("complete", steps.isEmpty());
            report.addProperty("passed", passed && steps.isEmpty());
            save.accept(JsonReport.print(report));
        }
        return passed;
    }

    /** Correctness on every device comes before speed on any. */
    private static List<Step> steps(List<String> devices, boolean quick) {
        var plan = new LinkedHashMap<String, String>();
        plan.put("conformance", "verify conformance");
        plan.put("digests", "verify digests");
        plan.put("single_wave", "bench logf");
        plan.put(
                "kernels",
                "bench kernels log"
                        + (quick ? " --sizes 4096" : " --quick --sizes 1,128,1024,4096,1048576,67108864,268435456"));
        var steps = new ArrayList<Step>();
        plan.forEach((name, words) -> devices.forEach(device -> {
            var arguments = new ArrayList<>(List.of((words + (quick ? " --quick" : "")).split(" ")));
            arguments.addAll(List.of("--json", "--device", device));
            steps.add(new Step(device, name, arguments));
        }));
        return steps;
    }

    private JsonObject run(Step step, long allowedNanos) {
        String stem = step.device().replaceAll("\\W", "") + "-" + step.name();
        Path output = folder.resolve(stem + ".json");
        Path log = folder.resolve(stem + ".log");
        long start = System.nanoTime();
        var result = new JsonObject();
        try {
            Process process = new ProcessBuilder(Stream.concat(command.stream(), step.arguments().stream())
                            .toList())
                    .directory(folder.toFile())
                    .redirectOutput(output.toFile())
                    .redirectError(log.toFile())
                    .start();
            boolean ended = process.onExit()
                            .completeOnTimeout(null, allowedNanos, TimeUnit.NANOSECONDS)
                            .join()
                    != null;
            process.destroyForcibly();
            result = findings(new String(Files.readAllBytes(output), UTF_8));
            result.addProperty("outcome", ended ? outcome(process.exitValue(), result) : "out of time");
            result.addProperty("messages", new String(Files.readAllBytes(log), UTF_8).strip());
        } catch (IOException e) {
            result.addProperty("outcome", "not run: " + e.getMessage());
        }
        result.addProperty("seconds", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) / 1e3);
        return result;
    }

    private static String outcome(int status, JsonObject findings) {
        if (findings.has("schema")) {
            return status == 0 ? "passed" : "failed";
        }
        return "ended with status " + status + " and no report";
    }

    /** A driver may print to standard output too, so the report is looked for. */
    private static JsonObject findings(String output) {
        Matcher json = Pattern.compile("(?ms)^\\{$.*^}$").matcher(output);
        try {
            return json.find() ? JsonParser.parseString(json.group()).getAsJsonObject() : new JsonObject();
        } catch (JsonParseException e) {
            return new JsonObject();
        }
    }
}
