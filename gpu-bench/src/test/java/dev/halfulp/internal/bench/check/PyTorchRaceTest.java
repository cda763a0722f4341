package dev.halfulp.internal.bench.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These tests need no Python. */
class PyTorchRaceTest {
    @TempDir
    Path folder;

    @Test
    void withoutPythonOursIsTimedAlone() {
        Section table = race(folder.resolve("absent"));
        assertTrue(table.title().contains("absent: cannot run"), table.title());
        for (List<Object> row : table.rows()) {
            assertTrue(time(table, row, "call") > 0, row::toString);
            assertEquals(Section.ABSENT, cell(table, row, "call ratio"));
            assertTrue(Checklist.isSkipped(row), row::toString);
        }
    }

    @Test
    void aRatioIsOurTimeOverThePeersAndAFailureOfThePeerCostsOneRow() throws IOException {
        Path python = Files.writeString(folder.resolve("python"), """
                #!/bin/sh
                echo 'driver chatter'
                echo '{"description": "a stand-in"}'
                read -r request && echo '{"error": "out of memory"}'
                while read -r request; do echo '{"times": {"call": [5000, 3000, 4000], "device": []}}'; done
                """);
        Section table = race(Files.setPosixFilePermissions(python, PosixFilePermissions.fromString("rwx------")));
        assertEquals("skipped: out of memory", table.rows().getFirst().getLast());
        for (List<Object> row : table.rows().subList(1, table.rows().size())) {
            assertEquals(new Measurement(4, 0.25), cell(table, row, "PyTorch call"));
            assertEquals(time(table, row, "call") / 4, time(table, row, "call ratio"), 1e-6);
        }
    }

    private static Section race(Path python) {
        try (Testbed cpu = Testbed.open("cpu", 1)) {
            Report report = new PyTorchRace(cpu, true).run(python.toString(), 1, Draft.NONE);
            assertTrue(report.passed(), report::toString);
            Section table = report.sections().getFirst();
            assertEquals(PyTorchJobs.all(true).size(), table.rows().size());
            return table;
        }
    }

    private static double time(Section table, List<Object> row, String column) {
        return ((Measurement) cell(table, row, column)).value();
    }

    private static Object cell(Section table, List<Object> row, String column) {
        return row.get(table.columns().indexOf(column));
    }
}
