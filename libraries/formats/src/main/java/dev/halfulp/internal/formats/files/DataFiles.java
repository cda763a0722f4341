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
import dev.halfulp.internal.formats.json.JsonRows;
import dev.halfulp.internal.formats.parquet.ParquetRows;
import dev.halfulp.internal.formats.parquet.ParquetTable;
import dev.halfulp.internal.formats.table.ArrayFile;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.table.TableArray;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.halfulp.internal.formats.text.CsvTable;
import dev.halfulp.internal.formats.text.LibsvmRows;
import dev.halfulp.internal.formats.text.TextTable;
import dev.halfulp.internal.formats.text.WordRows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/** Opens files of any format. */
public final class DataFiles {
    private DataFiles() {}

    /** Tells a file's format by its first bytes, unless the options name it. */
    public static ArrayFile array(Input input, ReadOptions options) {
        if (input.isFolder()) {
            return new TableArray(table(input, options), options);
        }
        return switch (formatOfTable(input, options)) {
            case NPY -> NpyFile.open(input, options);
            case CSV, TSV, TEXT, JSONL, PARQUET -> new TableArray(table(input, options), options);
            default ->
                throw new FormatException(
                        input.name(),
                        "an array is read from npy, parquet, jsonl, csv, tsv or text; only knn and predict read the other formats");
        };
    }

    /** Opens a folder, or a file that is taken for none of the formats that hold only vectors. */
    public static RowFile table(Input input, ReadOptions options) {
        return input.isFolder()
                ? new FolderRows(input, options, DataFiles::table)
                : open(input, formatOfTable(input, options), options);
    }

    /** The format that the options, the name or the first bytes of a file give, if it is none of those for vectors. */
    public static Format formatOfTable(Input input, ReadOptions options) {
        Format format = options.format().orElseGet(() -> Format.of(input));
        if (format != Format.TEXT || options.format().isPresent()) {
            return format;
        } else if (ForeignFormats.isJsonLines(input, options.charset())) {
            return Format.JSONL;
        }
        ForeignFormats.refuse(input, options.charset());
        return format;
    }

    /** Opens a folder, or a file whose format the options, its name or its first bytes give. */
    public static RowFile rows(Input input, ReadOptions options) {
        return input.isFolder()
                ? table(input, options)
                : open(input, options.format().orElseGet(() -> formatOfRows(input, options)), options);
    }

    private static RowFile open(Input input, Format format, ReadOptions options) {
        return switch (format) {
            case NPY -> BinaryRows.of(NpyFile.open(input, options), options);
            case PARQUET -> new ParquetRows(input, options);
            case FVECS, BVECS, IVECS -> BinaryRows.ofVectors(input, format, options);
            case CSV, TSV, TEXT -> new TextTable(input, options);
            case JSONL -> new JsonRows(input, options);
            case GLOVE, WORD2VEC -> new WordRows(input, options);
            case LIBSVM -> new LibsvmRows(input, options);
        };
    }

    /** The format of a file of rows, which may also be one of those for vectors. */
    private static Format formatOfRows(Input input, ReadOptions options) {
        Format named = Stream.of(Format.FVECS, Format.BVECS, Format.IVECS, Format.LIBSVM)
                .filter(format -> input.hasExtension(format.name()))
                .findFirst()
                .orElseGet(() -> formatOfTable(input, options));
        if (named != Format.TEXT) {
            return named;
        }
        List<String> lines = Text.sample(input, options.charset())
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
