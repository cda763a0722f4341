package dev.halfulp.internal.spark;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** The rows of a partition, in their order, with new columns that are computed for a window of rows at a time. */
abstract class WindowedRows implements Iterator<InternalRow> {
    /** A limit for the rows of a window as Spark holds them, with the columns that only pass through. */
    private static final long WINDOW_BYTES = 16 << 20;

    /** About what the objects around a waiting row take, which for a narrow row is most of its memory. */
    private static final int ROW_OVERHEAD = 160;

    private final Iterator<UnsafeRow> source;
    private final Queue<InternalRow> window = new ArrayDeque<>();
    private long bytes;

    WindowedRows(Iterator<UnsafeRow> source) {
        this.source = source;
    }

    /** Reads at least one row into the empty window, and fills in the new cells of all that it reads. */
    abstract void fillWindow();

    /** Whether the partition has another row, and the window has room for it. */
    final boolean canRead() {
        return bytes < WINDOW_BYTES && source.hasNext();
    }

    /** Adds the partition's next row to the window, followed by some new cells that the caller may still set. */
    final UnsafeRow read(Object[] newCells) {
        UnsafeRow row = source.next().copy();
        window.add(new JoinedRow(row, new GenericInternalRow(newCells)));
        bytes += row.getSizeInBytes() + ROW_OVERHEAD;
        return row;
    }

    final int windowSize() {
        return window.size();
    }

    @Override
    public final boolean hasNext() {
        return !window.isEmpty() || source.hasNext();
    }

    @Override
    public final InternalRow next() {
        if (window.isEmpty()) {
            bytes = 0;
            fillWindow();
        }
        return window.remove();
    }
}
