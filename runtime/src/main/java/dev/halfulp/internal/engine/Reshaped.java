package dev.halfulp.internal.engine;

/** A buffer's elements as a matrix, row after row. */
public final class Reshaped extends Value {
    final Storage storage;

    public Reshaped(Storage storage, long rows, long columns) {
        super(storage.type, Shape.matrix(storage.engine(), rows, columns));
        if (rows < 0 || columns < 0 || rows * columns != storage.length()) {
            throw new IllegalArgumentException(
                    storage.length() + " elements do not make " + rows + " rows of " + columns);
        }
        this.storage = storage;
    }
}
