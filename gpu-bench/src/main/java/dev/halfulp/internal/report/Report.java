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
        List<Measurement> figures = sections.stream()
                .flatMap(section -> section.rows().stream())
                .flatMap(List::stream)
                .filter(Measurement.class::isInstance)
                .map(Measurement.class::cast)
                .toList();
        long noisy = figures.stream().filter(Measurement::isNoisy).count();
        return provenance.sentence()
                + (figures.isEmpty() ? "" : " A spread (+-) is half the range of the middle 80% of the repetitions.")
                + (figures.stream().anyMatch(figure -> Double.isNaN(figure.spread()))
                        ? " A figure that was measured once has none, and may be far off."
                        : "")
                + (noisy == 0
                        ? ""
                        : " The run was noisy: " + noisy + " of its " + figures.size()
                                + " figures spread by more than a quarter.");
    }
}
