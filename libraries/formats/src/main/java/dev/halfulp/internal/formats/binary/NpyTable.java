package dev.halfulp.internal.formats.binary;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.TableWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;

/** A table of numbers as a {@code .npy} matrix of f32 or f64. Its header counts the rows, so they wait in a temporary file. */
public final class NpyTable extends TableWriter {
    /** A double may not hold one of these exactly. */
    private static final Pattern LONG_INTEGER = Pattern.compile("[+-]?\\d{16,}");

    private final OutputStream out;
    private final DType dtype;
    private final FileChannel spool;
    private final OutputStream spooled;
    private final ByteBuffer row;
    private long rows;

    public NpyTable(OutputStream out, List<Field> fields, DType dtype) throws IOException {
        super(fields);
        this.dtype = dtype;
        this.out = out;
        spool = FileChannel.open(
                Files.createTempFile("halfulp", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        spooled = new BufferedOutputStream(Channels.newOutputStream(spool));
        row = ByteBuffer.allocate(fields.size() * dtype.bytes()).order(ByteOrder.nativeOrder());
    }

    @Override
    protected void put(int position, String cell) {
        if (!cell.isEmpty()
                && (!Numbers.isNumber(cell)
                        || (LONG_INTEGER.matcher(cell).matches()
                                && new BigDecimal(cell).compareTo(new BigDecimal(Double.parseDouble(cell))) != 0))) {
            throw new IllegalArgumentException(
                    "a .npy file cannot hold " + FormatException.quote(cell) + "; write a .csv or .parquet file");
        }
        store(position, cell.isEmpty() ? Double.NaN : Numbers.parse(cell, dtype));
    }

    @Override
    protected void put(int position, double value) {
        if (dtype == DType.F32) {
            store(position, value);
        } else {
            super.put(position, value);
        }
    }

    private void store(int position, double value) {
        if (dtype == DType.F32) {
            row.putFloat(position * Float.BYTES, (float) value);
        } else {
            row.putDouble(position * Double.BYTES, value);
        }
    }

    @Override
    protected void endRow() throws IOException {
        spooled.write(row.array());
        rows++;
    }

    @Override
    public void finish() throws IOException {
        spooled.flush();
        NpyFile.writeHeader(out, "f" + dtype.bytes(), List.of(rows, (long) fields.size()));
        Channels.newInputStream(spool.position(0)).transferTo(out);
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
