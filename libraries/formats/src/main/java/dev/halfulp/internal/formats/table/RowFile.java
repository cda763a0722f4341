package dev.halfulp.internal.formats.table;

import dev.halfulp.DType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A file of rows of numbers that is read a chunk at a time, so that it may be of any size. */
public interface RowFile {
    /** The columns of the file, ids and labels included; for a sparse file, none. */
    int fileWidth();

    /** The names of all the file's columns, or none. */
    default List<String> header() {
        return List.of();
    }

    /** How many numbers a row has in one column of the header, which in Parquet may hold lists. */
    default int widthOf(int position) {
        return 1;
    }

    /** As {@link ArrayFile#naturalType}, for the chosen columns of text or Parquet. */
    default Optional<DType> naturalType() {
        return Optional.of(DType.F32);
    }

    /** Picks the columns, and any that holds ids, and gives how many numbers a row then has. Call it before reading. */
    int choose(List<String> columns, Optional<String> idColumn);

    /** The names in the header of the chosen columns, or none. */
    default List<String> columnNames() {
        return List.of();
    }

    /**
     * Picks the columns that have another file's names, in any letter case, in place of {@link #choose}.
     *
     * @return whether the header has every name, once; if not, nothing is picked
     */
    default boolean chooseByName(List<String> names) {
        return false;
    }

    /** Whether its rows have ids without being asked. */
    default boolean hasOwnIds() {
        return false;
    }

    /** The number of rows, if the file says. */
    default OptionalLong rowCount() {
        return OptionalLong.empty();
    }

    /** The next rows, rounded once to a type. There are none only at the end. */
    Rows read(int most, DType dtype);

    /** The type that the ids keep in a Parquet file of results. */
    default Field.Kind kindOfIds() {
        return Field.Kind.TEXT;
    }

    /** Takes the place of {@link #read}. A file that holds only numbers rounds them to the given type first. */
    default Cursor cursor(DType dtype) {
        return new ChunkCursor(this, dtype);
    }
}
