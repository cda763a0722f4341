package dev.halfulp.internal.formats.table;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.io.GrowingSegment;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Gathers rows that are read from lines of text. */
public final class RowsBuilder {
    private final String file;
    private final int width;
    private final DType dtype;
    private final GrowingSegment values = new GrowingSegment();
    private final List<String> ids = new ArrayList<>();
    private final float[] floats;
    private final GrowingSegment lines = new GrowingSegment();
    private int count;

    public RowsBuilder(String file, int width, DType dtype) {
        this.file = file;
        this.width = width;
        this.dtype = dtype;
        floats = new float[dtype == DType.F32 ? width : 0];
    }

    public int count() {
        return count;
    }

    /** Adds a row, whose id may be null if no row has one. */
    public void add(long line, String id, IntToDoubleFunction value) {
        Type type = Internals.type(dtype);
        long offset = values.extend((long) width * type.bytes());
        if (dtype == DType.F32) {
            // Until the JIT's last tier has compiled it, each access to a segment costs more than reading a number.
            for (int column = 0; column < width; column++) {
                floats[column] = (float) value.applyAsDouble(column);
            }
            MemorySegment.copy(floats, 0, values.room(), JAVA_FLOAT, offset, width);
        } else {
            for (int column = 0; column < width; column++) {
                type.write(
                        values.room(), offset + (long) column * type.bytes(), type.encode(value.applyAsDouble(column)));
            }
        }
        lines.extend(Long.BYTES);
        lines.room().setAtIndex(JAVA_LONG, count++, line);
        if (id != null) {
            ids.add(id);
        }
    }

    public Rows build() {
        return new Rows(
                new NdArray(List.of((long) count(), (long) width), dtype, values.contents()),
                ids,
                row -> file + ", line " + lines.room().getAtIndex(JAVA_LONG, row));
    }
}
