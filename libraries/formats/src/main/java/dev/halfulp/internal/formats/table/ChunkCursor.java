package dev.halfulp.internal.formats.table;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.io.GrowingSegment;
import dev.halfulp.internal.ir.Type;
import java.util.function.Supplier;

/** A cursor over a file that holds nothing but numbers and ids. */
final class ChunkCursor implements Cursor {
    private static final int NUMBERS = 1 << 18;

    /** From here on, a double stands for several whole numbers. */
    private static final double INEXACT = 0x1p53;

    private final RowFile file;
    private final DType stored;
    private Rows rows;
    private final Supplier<GrowingSegment> memory = GrowingSegment.ring(1);
    private int count;
    private int row;
    private long width = NUMBERS;

    ChunkCursor(RowFile file, DType stored) {
        this.file = file;
        this.stored = stored;
    }

    @Override
    public boolean next() {
        if (++row >= count) {
            rows = file.read(Math.clamp(NUMBERS / width, 1, NUMBERS), stored, memory.get());
            count = rows.count();
            width = rows.values().shape().getLast();
            row = 0;
        }
        return count > 0;
    }

    @Override
    public double number(int column, DType dtype) {
        double value = rows.values().get(row * width + column);
        Type type = Internals.type(dtype);
        return dtype == stored || dtype == DType.F64 ? value : type.decode(type.encode(value));
    }

    @Override
    public String text(int column) {
        return Numbers.printPlain(number(column, stored), stored);
    }

    @Override
    public long integer(int column) {
        if (Math.abs(number(column, stored)) >= INEXACT) {
            throw new FormatException(place().get(), "whole numbers from 2^53 on are read only from text and Parquet");
        }
        return Cursor.super.integer(column);
    }

    @Override
    public String id(int index) {
        return rows.ids().get(row * (rows.ids().size() / count) + index);
    }

    @Override
    public String source() {
        return rows.place().source(row);
    }

    @Override
    public long position() {
        return rows.place().position(row);
    }
}
