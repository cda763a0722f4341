package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import dev.halfulp.DType;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.onnx.table.Sentinel;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The options that settle what a file leaves ambiguous. */
final class FileOptions {
    enum Answer {
        YES,
        NO
    }

    @Parameter(
            names = "--columns",
            placeholder = "LIST",
            description = "The columns to read: names, or positions from 0 with inclusive ranges (0-127).")
    List<String> columns = new ArrayList<>();

    @Parameter(
            names = "--format",
            placeholder = "F",
            description =
                    "npy, parquet, csv, tsv, text, jsonl, fvecs, bvecs, ivecs, libsvm, glove or word2vec. Default: detected.")
    Format format;

    @Parameter(
            names = "--header",
            placeholder = "yes|no",
            description = "Whether text starts with a header. Default: detected.")
    Answer header;

    @Parameter(
            names = "--totals",
            placeholder = "yes|no",
            description = "Whether a last row that may sum up the others does, and is left out.")
    Answer totals;

    @Parameter(
            names = "--delimiter",
            placeholder = "C",
            description = "One character, tab or space. Default: detected.")
    String delimiter;

    @Parameter(names = "--decimal", placeholder = ".|,", description = "The decimal mark. Default: detected.")
    String decimal;

    @Parameter(
            names = "--encoding",
            placeholder = "NAME",
            description = "The character set of text with no byte-order mark, such as windows-1252. Default: UTF-8.")
    String encoding = "UTF-8";

    @Parameter(names = "--zero-based", description = "The indices of LIBSVM files count from 0, not 1.")
    boolean zeroBased;

    @Parameter(
            names = "--missing",
            placeholder = "error|nan|NUMBER",
            description =
                    "What an empty cell or a null is. Default: nan for all but linear models, and otherwise an error."
                            + " For predict, a number says that it is a missing value too.")
    String missing;

    boolean missingIsNaN() {
        return "nan".equalsIgnoreCase(missing);
    }

    /** The number that stands for a missing value. */
    Sentinel sentinel() {
        return missing != null && Numbers.isNumber(missing)
                ? new Sentinel(Numbers.parse(missing, DType.F64))
                : Sentinel.NONE;
    }

    /** For a model that is given the {@link #sentinel} as NaN. */
    ReadOptions withSentinel(Console console) {
        return sentinel().equals(Sentinel.NONE) ? forModel(console) : options(console, true);
    }

    /** For a model, which may well take missing values. */
    ReadOptions forModel(Console console) {
        return missing == null ? forReading(console).withMissingAsNaN() : forReading(console);
    }

    ReadOptions forReading(Console console) {
        if (missing != null && !missingIsNaN() && !missing.equalsIgnoreCase("error")) {
            throw new IllegalArgumentException(
                    "--missing takes error or nan, and a number only for predict with a model that is not linear");
        }
        return options(console, missingIsNaN());
    }

    private ReadOptions options(Console console, boolean missingIsNaN) {
        if (decimal != null && !decimal.equals(".") && !decimal.equals(",")) {
            throw new IllegalArgumentException("--decimal takes . or ,");
        }
        return new ReadOptions(
                Optional.ofNullable(format),
                Optional.ofNullable(header).map(Answer.YES::equals),
                Optional.ofNullable(totals).map(Answer.YES::equals),
                Optional.ofNullable(delimiter).map(FileOptions::character),
                Optional.ofNullable(decimal).map(mark -> mark.charAt(0)),
                columns,
                charset(),
                zeroBased,
                missingIsNaN,
                console::remark);
    }

    private Charset charset() {
        try {
            return Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "--encoding knows no character set " + FormatException.quote(encoding)
                            + "; common ones are UTF-8, windows-1252, ISO-8859-1 and UTF-16LE",
                    e);
        }
    }

    private static char character(String delimiter) {
        return switch (delimiter) {
            case "tab", "\\t" -> '\t';
            case "space" -> ' ';
            default -> {
                if (!delimiter.matches("[^\"#.\\d\\r\\n]") || delimiter.length() != 1) {
                    throw new IllegalArgumentException(
                            "--delimiter takes tab, space, or one character that is no digit, point, quote or #");
                }
                yield delimiter.charAt(0);
            }
        };
    }
}
