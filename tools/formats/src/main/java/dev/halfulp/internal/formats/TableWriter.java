package dev.halfulp.internal.formats;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.halfulp.DType;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;

/** Writes rows of results as CSV with a header, or if they are all numbers as a {@code .npy} table of f64. */
public final class TableWriter {
    private final OutputStream out;
    private final CsvWriter csv;
    private final GrowingSegment numbers = new GrowingSegment();
    private final long width;
    private List<String> header;

    public TableWriter(OutputStream out, boolean npy, List<String> header) {
        this.out = out;
        this.header = header;
        width = header.size();
        csv = npy ? null : CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    }

    public void add(List<String> row) {
        if (csv != null) {
            writeHeader();
            csv.writeRecord(row);
            return;
        }
        for (String cell : row) {
            if (!Numbers.isNumber(cell)
                    || (cell.matches("\\d+")
                            && !new BigDecimal(Double.parseDouble(cell))
                                    .toPlainString()
                                    .equals(cell))) {
                throw new IllegalArgumentException(
                        "a .npy file cannot hold " + FormatException.quote(cell) + "; write a .csv file");
            }
            long offset = numbers.extend(Double.BYTES);
            numbers.room().set(JAVA_DOUBLE, offset, Numbers.parse(cell, DType.F64));
        }
    }

    /** Not before there is a result, so that a run that fails at once prints nothing. */
    private void writeHeader() {
        if (header != null) {
            csv.writeRecord(header);
            header = null;
        }
    }

    public void finish() throws IOException {
        if (csv != null) {
            writeHeader();
            csv.flush();
        } else {
            long rows = numbers.contents().byteSize() / Double.BYTES / width;
            new ArrayWriter(new NdArray(List.of(rows, width), DType.F64, numbers.contents()), false).writeNpy(out);
        }
    }
}
