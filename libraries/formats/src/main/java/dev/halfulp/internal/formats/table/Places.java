package dev.halfulp.internal.formats.table;

import java.util.TreeMap;
import java.util.function.IntFunction;

/** Where each of some rows is, kept as runs of neighbours. It gives the file, and the line or row there. */
public final class Places implements IntFunction<String> {
    /** The rows from one on, whose positions exceed their numbers here by an offset. */
    private record Run(String source, long offset) {}

    private final TreeMap<Integer, Run> runs = new TreeMap<>();
    private String source;
    private long next;
    private int size;

    /** Adds some neighbouring rows, with a source and a position as {@link Cursor} has them. */
    public Places add(String from, long position, int count) {
        if (position != next || !from.equals(source)) {
            source = from;
            runs.put(size, new Run(from, position - size));
        }
        next = position + count;
        size += count;
        return this;
    }

    String source(int row) {
        return runs.floorEntry(row).getValue().source();
    }

    long position(int row) {
        return runs.floorEntry(row).getValue().offset() + row;
    }

    public int size() {
        return size;
    }

    @Override
    public String apply(int row) {
        return source(row) + position(row);
    }
}
