package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.scoring.Origin;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The rows that {@code knn} searches, a chunk at a time. */
sealed interface Base extends AutoCloseable permits FileBase, SavedBase {
    /**
     * Some rows on a device. The segment numbers them by their place in the whole base.
     *
     * @param ids what is printed for each row, or none if that is its place
     */
    record Chunk(Segment segment, List<String> ids) {}

    String name();

    Origin origin();

    /** The numbers in a row. For sparse rows it is the least that holds them all, which may take a pass over the file. */
    int width();

    /** Whether the options that pick the base's columns fit the queries too. */
    boolean sharesColumnsWith(RowFile queries);

    OptionalLong rowCount();

    /** Settles the dimension, before the first chunk. */
    RowFormat format(int dimension);

    /** The next rows, unless there are no more. */
    Optional<Chunk> next(Device device, RowFormat format);

    @Override
    void close();
}
