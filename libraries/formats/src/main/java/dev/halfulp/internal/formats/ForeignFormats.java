package dev.halfulp.internal.formats;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the formats that are not read, so that none is mistaken for faulty text. */
public final class ForeignFormats {
    /** Enough for a vector of binary word2vec to show itself, and for the first member's name in a ZIP file. */
    private static final int START_BYTES = 1 << 12;

    /** The first bytes of a format, as a regular expression over ISO 8859-1. */
    private record Signature(String start, String name) {}

    private static final String INDEX = "a halfulp index";

    private static final List<Signature> SIGNATURES = List.of(
            new Signature("\\x89HULPIDX", INDEX),
            new Signature("PK\3\4.{26}[^\0]{0,200}?\\.npy", "a NumPy .npz archive"),
            new Signature("PK\3\4|PK\5\6", "a ZIP archive, such as .npz, .xlsx or .pt"),
            new Signature("BZh\\d1AY&SY", "compressed with bzip2"),
            new Signature("\\xfd7zXZ", "compressed with xz"),
            new Signature("\\(\\xb5/\\xfd", "compressed with Zstandard"),
            new Signature("PAR1\\x15", "Parquet"),
            new Signature("ARROW1\0", "Arrow or Feather"),
            new Signature("\\x89HDF", "HDF5"),
            new Signature("\\x80[\2-\5]", "a Python pickle"),
            new Signature("\\xd0\\xcf\\x11\\xe0", "an Excel .xls workbook"),
            new Signature("MATLAB \\S+ MAT-file", "a MATLAB .mat file"),
            new Signature("SQLite format 3\0", "an SQLite database"),
            new Signature(".{4}\0{4}\\{\"", "safetensors"));

    private ForeignFormats() {}

    /** The name of a file's format, if it is a binary one that is known. */
    public static Optional<String> binaryName(Input input) {
        String bytes = new String(input.peek(START_BYTES), StandardCharsets.ISO_8859_1);
        // Plain text skips the patterns, which take time to compile.
        if (isPlain(bytes)) {
            return Optional.empty();
        }
        return SIGNATURES.stream()
                .filter(signature -> Pattern.compile(signature.start(), Pattern.DOTALL)
                        .matcher(bytes)
                        .lookingAt())
                .map(Signature::name)
                .findFirst()
                .or(() -> Optional.of("word2vec's binary format").filter(_ -> isBinaryWord2vec(bytes)));
    }

    /** Refuses a file that is to be read as text, if it is something else. */
    public static void refuse(Input input, Charset charset) {
        binaryName(input).ifPresent(name -> {
            throw unread(input, name);
        });
        String text = Text.sample(input, charset).stripLeading();
        if (text.substring(0, Math.min(text.length(), 64)).indexOf('\0') >= 0) {
            throw new FormatException(
                    input.name(),
                    "it is binary, or UTF-16 with no byte-order mark; --format and --encoding say what a file is");
        } else if ((text.startsWith("{") || text.startsWith("[")) && isJson(text)) {
            throw unread(input, "JSON");
        }
    }

    private static FormatException unread(Input input, String name) {
        String advice = name.equals(INDEX)
                ? "only knn --index reads"
                : "is not read; save its numbers as .npy, .csv, .jsonl or .parquet";
        return new FormatException(input.name(), "it is " + name + ", which " + advice);
    }

    private static boolean isPlain(String bytes) {
        for (int i = 0; i < bytes.length(); i++) {
            char next = bytes.charAt(i);
            if (next > '~' || (next < ' ' && !Character.isWhitespace(next))) {
                return false;
            }
        }
        return true;
    }

    /** The counts and a word, as in the text format, and then raw floats where that has a line of numbers. */
    private static boolean isBinaryWord2vec(String bytes) {
        Matcher start = Pattern.compile("\\d++ (\\d{1,7})\n[^ \n]++ ").matcher(bytes);
        if (!start.lookingAt()) {
            return false;
        }
        String rest = bytes.substring(start.end());
        String vector = rest.substring(0, Math.min(rest.length(), Float.BYTES * Integer.parseInt(start.group(1))));
        String line = rest.lines().findFirst().orElse("").strip();
        boolean endsInDigits = line.substring(line.lastIndexOf(' ') + 1).matches("[-+.,\\deE\t]+");
        return !isPlain(vector) && !(endsInDigits && line.length() > 2 * Integer.parseInt(start.group(1)) - 2);
    }

    /** Whether a text has an object, or an array of numbers, on each line. */
    public static boolean isJsonLines(Input input, Charset charset) {
        if (input.hasExtension("jsonl") || input.hasExtension("ndjson")) {
            return true;
        }
        String text = Text.sample(input, charset).stripLeading();
        return (text.startsWith("{") || text.startsWith("["))
                && isJson(text)
                && text.lines().findFirst().orElseThrow().strip().matches("(?s)\\{.*[^,]|\\[\\s*+[-\\d].*[^,]");
    }

    /** A header may hold brackets too, as {@code [m],[s]} does, but then numbers follow it. */
    private static boolean isJson(String text) {
        List<String> lines = text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .limit(2)
                .toList();
        // The last line of the sample may have been cut short.
        return lines.getFirst().matches("[\\[{]")
                || (lines.size() == 1 && lines.getFirst().matches("(?s)(\\[\\s*+[-\\d\\[{]|\\{\\s*+\").*"))
                || lines.stream().allMatch(line -> line.matches("(?s)(\\[\\s*+[-\\d\\[{\"]|\\{\\s*+\").*[\\]}],?"));
    }
}
