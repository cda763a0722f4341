package dev.halfulp.internal.formats.binary;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.ArraySource;
import dev.halfulp.internal.formats.Bytes;
import dev.halfulp.internal.formats.ForeignFormats;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.table.ArrayFile;
import dev.halfulp.internal.formats.table.Columns;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NumPy's {@code .npy} format, versions 1 to 3: a Python dictionary as text, then the elements. */
public record NpyFile(
        String name,
        List<Long> shape,
        Encoding encoding,
        boolean fortranOrder,
        Bytes bytes,
        long start,
        List<String> columns,
        RangeWatch range)
        implements ArrayFile {
    static final String MAGIC = Format.NPY_MAGIC;

    private static final int MAX_HEADER_BYTES = 1 << 20;
    private static final int MAX_DIMENSIONS = 64;
    private static final int ALIGNMENT = 64;

    /** Starts a file of version 1, in C order and native byte order, for a type such as {@code f4}. */
    public static void writeHeader(OutputStream out, String type, List<Long> shape) throws IOException {
        String order = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? "<" : ">";
        String dictionary =
                "{'descr': '" + order + type + "', 'fortran_order': False, 'shape': " + NdArray.describe(shape) + ", }";
        String start = MAGIC + "\1\0";
        int padding = Math.floorMod(-(start.length() + 2 + dictionary.length() + 1), ALIGNMENT);
        String header = dictionary + " ".repeat(padding) + "\n";
        String length = "" + (char) (header.length() & 0xff) + (char) (header.length() >> Byte.SIZE);
        out.write((start + length + header).getBytes(StandardCharsets.ISO_8859_1));
    }

    /** Opens an array of numbers. */
    public static NpyFile open(Input input, ReadOptions options) {
        NpyFile file = openWithStrings(input, options);
        if (file.encoding.kind() == 'U') {
            throw unread(file.name, "strings");
        }
        return file;
    }

    private static FormatException unread(String name, String held) {
        return new FormatException(name, "it holds " + held + ", not f16, f32, f64, integers or booleans");
    }

    public static NpyFile openWithStrings(Input input, ReadOptions options) {
        String name = input.name();
        if (!new String(input.peek(MAGIC.length()), StandardCharsets.ISO_8859_1).equals(MAGIC)) {
            throw new FormatException(
                    name,
                    "it does not start as a .npy file does"
                            + ForeignFormats.binaryName(input)
                                    .map(other -> "; it is " + other)
                                    .orElse(""));
        }
        Bytes all = input.contents();
        int version = text(all, MAGIC.length(), 2, name).charAt(0);
        if (version < 1 || version > 3) {
            throw new FormatException(name, "version " + version + " of .npy is unknown");
        }
        int start = MAGIC.length() + 2;
        String littleEndian = text(all, start, version == 1 ? 2 : 4, name);
        long length = 0;
        for (int k = littleEndian.length() - 1; k >= 0; k--) {
            length = (length << Byte.SIZE) | littleEndian.charAt(k);
        }
        start += littleEndian.length();
        String header = text(all, start, length, name);
        Encoding encoding = encoding(entry(header, "descr", "['\"][^'\"]*+['\"]|\\[", name), name);
        List<Long> shape = shape(entry(header, "shape", "\\([\\d\\sL,]*+\\)", name), name);
        long stored = all.size() - start - length;
        if (stored % encoding.bytes() != 0 || NdArray.count(shape) != stored / encoding.bytes()) {
            String fault =
                    NdArray.count(shape) > stored / encoding.bytes() ? "it is truncated" : "data follows its array";
            throw new FormatException(
                    name,
                    fault + ": the header gives shape " + NdArray.describe(shape) + " of " + encoding.bytes()
                            + "-byte numbers, and " + stored + " bytes follow");
        }
        boolean fortranOrder =
                entry(header, "fortran_order", "True|False", name).equals("True");
        return new NpyFile(
                name,
                shape,
                encoding,
                fortranOrder,
                all,
                start + length,
                options.columns(),
                new RangeWatch(name, options.notes()));
    }

    private static String text(Bytes all, long from, long length, String name) {
        if (length > Math.min(all.size() - from, MAX_HEADER_BYTES)) {
            throw new FormatException(name, "it is truncated or damaged within its header");
        }
        return new String(all.read(from, (int) length).toArray(JAVA_BYTE), StandardCharsets.ISO_8859_1);
    }

    private static String entry(String header, String key, String value, String name) {
        Matcher entry = Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+(" + value + ")")
                .matcher(header);
        if (!entry.find()) {
            throw new FormatException(name, "its header has no valid '" + key + "'");
        }
        return entry.group(1);
    }

    private static Encoding encoding(String description, String name) {
        Matcher parts = Pattern.compile(".([<>|=]?)(f[248]|[iu][1248]|b1|U[1-9]\\d{0,7}).")
                .matcher(description);
        if (!parts.matches()) {
            String held = switch (description.replaceAll("[^\\[a-zA-Z]", "")) {
                case "c" -> "complex numbers";
                case "U", "S" -> "strings";
                case "O" -> "Python objects";
                case "[" -> "records";
                default ->
                    "elements of type " + FormatException.quote(description.substring(1, description.length() - 1));
            };
            throw unread(name, held);
        }
        ByteOrder order = switch (parts.group(1)) {
            case "<" -> ByteOrder.LITTLE_ENDIAN;
            case ">" -> ByteOrder.BIG_ENDIAN;
            default -> ByteOrder.nativeOrder();
        };
        char kind = parts.group(2).charAt(0);
        int size = Integer.parseInt(parts.group(2).substring(1));
        return new Encoding(kind, kind == 'U' ? size * Integer.BYTES : size, order);
    }

    private static List<Long> shape(String tuple, String name) {
        List<String> sizes = Pattern.compile("\\d+")
                .matcher(tuple)
                .results()
                .map(MatchResult::group)
                .toList();
        if (sizes.size() > MAX_DIMENSIONS || sizes.stream().anyMatch(size -> size.length() > 18)) {
            throw new FormatException(name, "its header claims the impossible shape " + FormatException.quote(tuple));
        }
        return sizes.stream().map(Long::valueOf).toList();
    }

    @Override
    public Optional<DType> naturalType() {
        return encoding.kind() == 'b' ? Optional.empty() : Optional.of(encoding.naturalType());
    }

    @Override
    public NdArray read(DType dtype) {
        MemorySegment stored = bytes.readFrom(start);
        NdArray array = fortranOrder && shape.size() > 1
                ? encoding.decode(stored, shape.reversed(), dtype, range).transposed()
                : encoding.decode(stored, shape, dtype, range);
        return columns.isEmpty() || shape.size() != 2 ? array : chosenColumns(array);
    }

    @Override
    public ArraySource source(DType dtype) {
        boolean rowsLieTogether = shape.size() == 1 || (!fortranOrder && (columns.isEmpty() || shape.size() != 2));
        return rowsLieTogether ? new NpySource(this, dtype) : read(dtype);
    }

    private NdArray chosenColumns(NdArray table) {
        long rows = shape.getFirst();
        int[] chosen = Columns.resolve(columns, List.of(), Math.clamp(shape.getLast(), 0, Integer.MAX_VALUE), name);
        NdArray part = NdArray.allocate(
                chosen.length == 1 ? List.of(rows) : List.of(rows, (long) chosen.length), table.dtype());
        for (long i = 0; i < part.length(); i++) {
            part.set(i, table.get(i / chosen.length * shape.getLast() + chosen[(int) (i % chosen.length)]));
        }
        return part;
    }
}
