package dev.halfulp.internal.ir;

import java.util.List;
import java.util.stream.Stream;

/**
 * Reductions along a matrix's rows and a map that uses their results, as one pass that keeps each row on chip.
 *
 * @param map what is stored. In its graph, and in those of later stages, {@link Node.Variable} k is the result of stage k
 * @param stages the terms of each reduction, as a {@link Kernel}'s outputs are: floats to add up into an f64, or integers to find the largest of
 * @param onePerRow whether the map stores one value for each row, which depends on no single element
 */
public record RowKernel(Kernel map, List<List<Node>> stages, boolean onePerRow) {
    /** A text that two of these share only if they compute the same thing in the same way. */
    public String fingerprint() {
        List<Node> roots = Stream.concat(stages.stream().flatMap(List::stream), map.routine().outputs().stream())
                .toList();
        return onePerRow + " " + stages.stream().map(List::size).toList() + map.access() + map.rank()
                + map.routine().withOutputs(roots).fingerprint();
    }
}
