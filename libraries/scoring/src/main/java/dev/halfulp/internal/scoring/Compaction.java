package dev.halfulp.internal.scoring;

import dev.halfulp.DeviceMemoryException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gives back the memory of removed rows, by copying the rows that remain to a new segment. Searches go on in the old one. */
public final class Compaction {
    /** A segment is copied once one in this many of its rows is removed, so a removal pays for copying about three rows. */
    private static final int SHARE = 4;

    private Compaction() {}

    /** The contents with one wasteful segment replaced, unless there is none that the device has room to replace. */
    public static Optional<Contents> step(Contents contents) {
        List<Part> parts = contents.parts();
        long size = contents.size();
        // The smallest copy goes first, since it makes room for the next.
        List<Integer> wasteful = IntStream.range(0, parts.size())
                .filter(k -> isWasteful(parts.get(k), size, contents.format()))
                .boxed()
                .sorted(Comparator.comparingInt(k -> parts.get(k).size()))
                .toList();
        for (int k : wasteful) {
            Optional<Contents> result = withNeighbours(contents, k).or(() -> replace(contents, k, k + 1));
            if (result.isPresent()) {
                return result;
            }
        }
        return Optional.empty();
    }

    /**
     * Whether a part is worth copying. Room that was set aside for growth counts as waste once it exceeds the whole
     * index.
     */
    private static boolean isWasteful(Part part, long size, RowFormat format) {
        int capacity = part.segment().capacity();
        return (long) (part.written() - part.size()) * SHARE >= capacity
                || capacity - part.size() > Math.max(size, format.smallestSegment())
                || size == 0;
    }

    /** Smaller neighbours join the copy, so that segments stay few however long rows come and go. */
    private static Optional<Contents> withNeighbours(Contents contents, int k) {
        List<Part> parts = contents.parts();
        int from = k;
        int to = k + 1;
        long rows = parts.get(k).size();
        while (true) {
            if (from > 0 && joins(contents, parts.get(from - 1), rows)) {
                rows += parts.get(--from).size();
            } else if (to < parts.size() && joins(contents, parts.get(to), rows)) {
                rows += parts.get(to++).size();
            } else {
                return to - from == 1 ? Optional.empty() : replace(contents, from, to);
            }
        }
    }

    private static boolean joins(Contents contents, Part neighbour, long rows) {
        RowFormat format = contents.format();
        return rows > 0
                && neighbour.segment().capacity() <= Math.max(rows, format.smallestSegment())
                && rows + neighbour.size() <= format.largestSegment(contents.device());
    }

    private static Optional<Contents> replace(Contents contents, int from, int to) {
        var parts = new ArrayList<>(contents.parts());
        List<Part> old = parts.subList(from, to);
        try {
            List<Part> copy = PartBuilder.build(
                    contents.device(),
                    contents.format(),
                    old.stream().mapToLong(Part::size).sum(),
                    old.stream().map(part -> part.blocks(contents.format())).toList());
            old.clear();
            old.addAll(copy);
            return Optional.of(contents.withParts(parts));
        } catch (DeviceMemoryException _) {
            // The rows stay marked as removed, and the next removal tries again.
            return Optional.empty();
        }
    }
}
