package dev.halfulp.internal.report;

import java.util.List;

/**
 * The findings of one command.
 *
 * @param passed whether every check in it held
 */
public record Report(String device, String description, Provenance provenance, List<Section> sections, boolean passed) {
    /** A report of this moment and this process. */
    public Report(String device, String description, List<Section> sections, boolean passed) {
        this(device, description, Provenance.now(), sections, passed);
    }

    /** What a reader should know before the tables. */
    String preface() {
        boolean hasSpreads = sections.stream()
                .flatMap(section -> section.rows().stream())
                .flatMap(List::stream)
                .anyMatch(Measurement.class::isInstance);
        return provenance.sentence()
                + (hasSpreads ? " A spread (+-) is half the range of the middle 80% of the repetitions." : "");
    }
}
