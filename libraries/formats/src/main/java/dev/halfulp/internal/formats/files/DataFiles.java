package dev.halfulp.internal.formats.files;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.ForeignFormats;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.binary.BinaryRows;
import dev.halfulp.internal.formats.binary.NpyFile;
import dev.halfulp.internal.formats.binary.NpyTable;
import dev.halfulp.internal.formats.parquet.ParquetRows;
import dev.halfulp.internal.formats.parquet.ParquetTable;
import dev.halfulp.internal.formats.table.ArrayFile;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.TableArray;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.halfulp.internal.formats.text.CsvTable;
import dev.halfulp.internal.formats.text.LibsvmRows;
import dev.halfulp.internal.formats.text.TextRows;
import dev.halfulp.internal.formats.text.TextTable;
import dev.halfulp.internal.formats.text.WordRows;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Opens files of any format. */
public final class DataFiles {
    private DataFiles() {}

    /** Tells a file's format by its first bytes, unless the options name it. */
    public static ArrayFile array(Input input, ReadOptions options) {
        return switch (options.format().orElseGet(() -> Format.of(input))) {
            case NPY -> NpyFile.open(input, options);
            case CSV, TSV, TEXT -> {
                if (options.format().isEmpty()) {
                    ForeignFormats.refuse(input, options.charset());
                }
                yield new TableArray(new TextRows(new TextTable(input, options)), options);
            }
            case PARQUET -> new TableArray(new ParquetRows(input, options), options);
            default ->
                throw new FormatException(
                        input.name(),
                        "an array is read from npy, parquet, csv, tsv or text; only knn and predict read the other formats");
        };
    }

    /** Opens a file whose format the options, its name or its first bytes give. */
    public static RowFile rows(Input input, ReadOptions options) {
        Format format = options.format().orElseGet(() -> formatOfRows(input, options.charset()));
        return switch (format) {
            case NPY -> BinaryRows.of(NpyFile.open(input, options));
            case PARQUET -> new ParquetRows(input, options);
            case FVECS, BVECS, IVECS -> BinaryRows.ofVectors(input, format, options);
            case CSV, TSV, TEXT -> new TextRows(new TextTable(input, options));
            case GLOVE, WORD2VEC -> new WordRows(input, options);
            case LIBSVM -> new LibsvmRows(input, options);
        };
    }

    /** The format of a file of rows, which may also be one of those for vectors. */
    private static Format formatOfRows(Input input, Charset charset) {
        String name = input.name().toUpperCase(Locale.ROOT);
        Format named = Stream.of(Format.FVECS, Format.BVECS, Format.IVECS, Format.LIBSVM)
                .filter(format -> name.endsWith("." + format))
                .findFirst()
                .orElseGet(() -> Format.of(input));
        if (named != Format.TEXT) {
            return named;
        }
        ForeignFormats.refuse(input, charset);
        List<String> lines = Text.sample(input, charset)
                .lines()
                .map(String::trim)
                .filter(line -> !line.isEmpty())
                .limit(20)
                .toList();
        if (lines.stream()
                .anyMatch(line ->
                        line.matches("([^\\s:]++\\s++)?(qid:\\d++\\s++)?\\d++:[-+.\\w]++(\\s++(\\d++:|#).*)?"))) {
            return Format.LIBSVM;
        }
        return WordRows.looksLike(lines) ? Format.GLOVE : Format.TEXT;
    }

    /** The stream stays the caller's to close. A {@code .npy} file holds f64. */
    public static TableWriter writer(OutputStream out, Format format, List<Field> fields) throws IOException {
        return writer(out, format, fields, DType.F64);
    }

    /** Writes a table to a stream that stays the caller's to close, with the type that a {@code .npy} file holds. */
    public static TableWriter writer(OutputStream out, Format format, List<Field> fields, DType dtype)
            throws IOException {
        return switch (format) {
            case NPY -> new NpyTable(out, fields, dtype);
            case PARQUET -> ParquetTable.ofColumns(out, fields);
            default -> new CsvTable(out, fields);
        };
    }
}
