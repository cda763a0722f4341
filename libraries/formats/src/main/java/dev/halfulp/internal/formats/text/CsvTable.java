package dev.halfulp.internal.formats.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.TableWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A table as CSV with a header. */
public final class CsvTable extends TableWriter {
    private final CsvWriter csv;
    private final String[] row;
    private boolean started;

    public CsvTable(OutputStream out, List<Field> fields) {
        super(fields);
        csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
        row = new String[fields.size()];
    }

    @Override
    protected void put(int position, String cell) {
        row[position] = cell;
    }

    @Override
    protected void endRow() {
        start();
        if (row.length == 1 && row[0].isEmpty()) {
            // Readers pass over a blank line, and the rows after it would move up.
            row[0] = "NaN";
        }
        csv.writeRecord(row);
    }

    /** It waits for the first row, so that a run that fails at once prints nothing. */
    private void start() {
        if (!started) {
            csv.writeRecord(fields.stream().map(Field::name).toList());
            started = true;
        }
    }

    @Override
    public void finish() throws IOException {
        start();
        csv.flush();
    }
}
