package dev.halfulp.internal.formats.files;

import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.table.RowFile;
import java.util.Map;

/** A part of a folder that is open, and the columns in the names of its folders. */
record OpenPart(Map<String, String> partition, Input input, RowFile rows) implements AutoCloseable {
    @Override
    public void close() {
        rows.release();
        input.close();
    }
}
