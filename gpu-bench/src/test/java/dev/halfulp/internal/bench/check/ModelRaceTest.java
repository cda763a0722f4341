package dev.halfulp.internal.bench.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.conformance.SampleBoosters;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelRaceTest {
    @TempDir
    Path folder;

    @Test
    void theSampleModelsAgreeWithOnnxRuntime() {
        assertAgreement(Tool.ONNX_RUNTIME, 21, 2e-5);
    }

    @Test
    void boostersAgreeWithTheirLibraries() throws IOException {
        Path file = Files.write(folder.resolve("model.txt"), new SampleBoosters(5, 2, 1).asLightGbm());
        assertAgreement(Tool.BOOSTERS, 6, 2e-5, file, Needs.sharedData("boosters/xgb_named/model.json"));
    }

    @Test
    @Tag("full")
    void aPublishedEncoderAgreesWithOnnxRuntime() throws IOException {
        Path file = folder.resolve("encoder.onnx");
        try (InputStream model = getClass().getResourceAsStream("/all-minilm-l6-v2.onnx")) {
            Files.copy(model, file);
        }
        assertAgreement(Tool.ONNX_RUNTIME, 7, 1e-4, file);
    }

    @Test
    void withoutPythonOursIsTimedAlone() {
        Section table = race(folder.resolve("absent"), Needs.sharedData("models/mlp_diabetes.onnx"));
        assertTrue(table.title().contains("absent: cannot run"), table.title());
        assertEquals(3, table.rows().size());
        for (List<Object> row : table.rows()) {
            assertTrue(((Measurement) row.get(1)).value() > 0, row::toString);
            assertEquals(Section.ABSENT, row.get(table.columns().indexOf("ratio")));
        }
    }

    /** Rows whose library is not in that Python do not count. */
    private static void assertAgreement(Tool python, int rows, double tolerance, Path... files) {
        Needs.tools(python);
        Section table = race(python.require(), files);
        List<List<Object>> compared = table.rows().stream()
                .filter(row -> !row.getLast().toString().contains("Python has no"))
                .toList();
        assertEquals(rows, compared.size());
        for (List<Object> row : compared) {
            assertTrue(
                    row.get(table.columns().indexOf("difference")) instanceof Double difference
                            && difference <= (row.getFirst().toString().contains("fixed16") ? 1e-2 : tolerance),
                    row::toString);
        }
    }

    private static Section race(Path python, Path... files) {
        try (Testbed cpu = Testbed.open("cpu", 1)) {
            Report report = new ModelRace(cpu, 1, true).run(python.toString(), List.of(files), Draft.NONE);
            assertTrue(report.passed(), report::toString);
            return report.sections().getFirst();
        }
    }
}
