package dev.halfulp.internal.bench.check;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.halfulp.internal.report.HtmlReport;
import dev.halfulp.internal.report.JsonReport;
import dev.halfulp.internal.report.Provenance;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results of the GPU check so far, as one JSON file and as one page. */
public final class Findings {
    private final Provenance provenance = Provenance.now();
    private final List<StepResult> results = new ArrayList<>();
    private final List<String> devices;
    private final List<String> absent;
    private final int planned;

    Findings(List<String> devices, List<String> absent, int planned) {
        this.devices = devices;
        this.absent = absent;
        this.planned = planned;
    }

    void add(StepResult result) {
        results.add(result);
    }

    private boolean complete() {
        return !results.isEmpty() && results.size() == planned;
    }

    /** Whether every step has ended with no failure. Some may have been skipped. */
    boolean passed() {
        return complete() && results.stream().allMatch(StepResult::endedWell);
    }

    /** The whole check in a sentence, which names each step that did not pass in full. */
    public String verdict() {
        String others = results.stream()
                .filter(result -> !result.outcome().equals(StepResult.PASSED))
                .map(result -> result.device() + " " + result.step().key() + " " + result.outcome())
                .collect(Collectors.joining("; "));
        String whole = !complete()
                ? "The check is incomplete"
                : !passed() ? "Not every step passed" : others.isEmpty() ? "Every step passed" : "Nothing failed";
        return others.isEmpty() ? whole : whole + ": " + others;
    }

    public String json() {
        JsonObject root = JsonReport.document(provenance);
        root.addProperty("complete", complete());
        root.addProperty("passed", passed());
        root.addProperty("verdict", verdict());
        root.add("absent", new Gson().toJsonTree(absent));
        var cards = new JsonObject();
        root.add("devices", cards);
        for (StepResult result : results) {
            JsonObject card = cards.asMap()
                    .computeIfAbsent(result.device(), _ -> new JsonObject())
                    .getAsJsonObject();
            JsonObject step = result.report().map(JsonReport::tree).orElseGet(JsonObject::new);
            if (step.has("description")) {
                card.add("description", step.remove("description"));
            }
            step.addProperty("outcome", result.outcome());
            step.addProperty("messages", result.messages());
            step.addProperty("seconds", result.seconds());
            card.add(result.step().key(), step);
        }
        return JsonReport.print(root);
    }

    public String html() {
        var overview = Section.of(
                "steps",
                verdict(),
                "Each step runs in a process of its own.",
                "device",
                "step",
                "outcome",
                "seconds",
                "rows",
                "skipped",
                "failures",
                "messages");
        var sections = new ArrayList<>(List.of(overview));
        for (StepResult result : results) {
            overview.add(
                    result.device(),
                    result.step().key(),
                    result.outcome(),
                    result.seconds(),
                    result.rows(),
                    result.skipped(),
                    result.failures(),
                    result.messages());
        }
        // The long lists of cases come after the timings.
        for (StepResult result : results.stream()
                .sorted(Comparator.comparing(each -> each.step().onlyVerifies()))
                .toList()) {
            for (Section each : result.sections()) {
                String title = result.device() + ": " + each.title();
                sections.add(new Section(each.key(), title, each.method(), each.columns(), each.rows(), each.plots()));
            }
        }
        Stream<String> cards = results.stream()
                .flatMap(result -> result.report().stream())
                .map(report -> report.device() + " is " + report.description())
                .distinct();
        return HtmlReport.of(new Report(
                devices.isEmpty() ? "no device" : String.join(", ", devices),
                Stream.concat(cards, absent.stream()).collect(Collectors.joining("; ")),
                provenance,
                sections,
                passed()));
    }
}
