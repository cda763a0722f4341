package dev.halfulp.internal.bench.check;

import dev.halfulp.DType;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Fills a table with one row for each item. The draft is saved before each item starts, and names that item as unfinished,
 * so a crash or a hang is put down to it. A new process that is given the same draft goes on with the next item.
 */
final class Checklist {
    private static final String FAILED = "FAILED: ";
    private static final String SKIPPED = "skipped: ";
    private static final String UNFINISHED = "UNFINISHED: the process ended here";

    /** One row. Its supplier does the work and gives the cells after the name, or throws if the device fails. */
    record Item(String name, Supplier<List<Object>> cells) {}

    private Checklist() {}

    static Report run(Testbed testbed, Section section, List<Item> items, Draft draft) {
        List<List<Object>> rows = section.rows();
        draft.load()
                .ifPresent(earlier ->
                        rows.addAll(earlier.report().sections().getFirst().rows()));
        Report partial = testbed.report(List.of(section), false);
        for (Item item : items.subList(rows.size(), items.size())) {
            section.addNote(UNFINISHED, item.name());
            draft.save(partial);
            rows.removeLast();
            attempt(section, item);
            if (isFailure(rows.getLast()) && draft.isKept()) {
                draft.save(partial);
                // This throws if the item has lost the device, which only a new process can open again.
                testbed.device().allocate(DType.F32, 1).close();
            }
        }
        return testbed.report(List.of(section), rows.stream().noneMatch(Checklist::isFailure));
    }

    static boolean isFailure(List<Object> row) {
        return row.getLast() instanceof String note && (note.startsWith(FAILED) || note.equals(UNFINISHED));
    }

    /** The note of a row whose check or comparison could not be made. */
    static String skipped(String reason) {
        return SKIPPED + reason;
    }

    static boolean isSkipped(List<Object> row) {
        return row.getLast() instanceof String note && note.startsWith(SKIPPED);
    }

    private static void attempt(Section section, Item item) {
        try {
            var cells = new ArrayList<>(item.cells().get());
            cells.addFirst(item.name());
            section.add(cells.toArray());
        } catch (Case.Skipped e) {
            section.addNote(skipped(e.getMessage()), item.name());
        } catch (RuntimeException | AssertionError e) {
            section.addNote(FAILED + e, item.name());
        }
    }
}
