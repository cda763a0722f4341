package dev.halfulp.internal.cli;

import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import java.util.List;

/** A model that has been bound to the columns of a file. */
interface Predictor {
    RowFile file();

    /** Starts to read and score the file. */
    Pipeline<Scored> start();

    /** The columns after the ids, if the file turns out to have no rows. */
    List<Field> fieldsOfNoRows();
}
