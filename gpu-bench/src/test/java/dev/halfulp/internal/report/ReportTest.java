package dev.halfulp.internal.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static Report report() {
        var section = Section.of("times", "Times", "By a clock.", "work", "ns a call");
        section.add("sum", Measurement.of(22, 18, 20));
        return new Report("cuda:0", "a card", List.of(section), true);
    }

    @Test
    void aSpreadLeavesOutATenthAtEachEnd() {
        double[] times = IntStream.rangeClosed(0, 10)
                .mapToDouble(k -> k == 10 ? 1e9 : 95 + k)
                .toArray();
        assertEquals(new Measurement(100, 0.04), Measurement.of(times));
        assertEquals(new Measurement(0, 0), Measurement.of(0, 0));
        assertEquals(new Measurement(3, 0.625), new Measurement(6, 0.375).over(new Measurement(2, 0.5)));
    }

    @Test
    void tablesAndPagesSayWhenAndOnWhatAndShowTheSpread() {
        Report report = report();
        Provenance made = report.provenance();
        for (String shown : List.of(TextReport.of(report), HtmlReport.of(report))) {
            for (String fact :
                    List.of(made.date(), made.version(), made.java(), made.processor(), "a card", "20 +-10%")) {
                assertTrue(shown.contains(fact), fact + " in " + shown);
            }
        }
    }

    @Test
    void jsonKeepsATimeAsANumberAndAddsItsSpread() {
        JsonObject root = JsonReport.tree(report());
        JsonObject row = root.getAsJsonArray("times").get(0).getAsJsonObject();
        assertEquals(20, row.get("ns_a_call").getAsDouble());
        assertEquals(0.1, row.get("ns_a_call_spread").getAsDouble());
        assertTrue(Instant.parse(root.get("date").getAsString())
                .isAfter(Instant.now().minusSeconds(3600)));
        assertEquals(Runtime.version().toString(), root.get("java").getAsString());
        assertTrue(root.has("version") && root.has("processor"));
    }

    @Test
    void oneRepetitionAndNoiseAreSaid() {
        var section = Section.of("times", "Times", "By a clock.", "work", "ns");
        section.add("sum", Measurement.of(7).over(Measurement.of(1, 1)));
        section.add("dot", Measurement.of(1, 2, 100));
        var report = new Report("cpu", "a processor", List.of(section), true);
        String shown = TextReport.of(report).replaceAll("\\s+", " ");
        assertTrue(shown.contains("7 once"), shown);
        assertTrue(shown.contains("noisy: 1 of its 2 figures"), shown);
        assertTrue(JsonReport.tree(report)
                .getAsJsonArray("times")
                .get(0)
                .getAsJsonObject()
                .get("ns_spread")
                .isJsonNull());
    }
}
