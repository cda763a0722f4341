package dev.halfulp.internal.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.table.ArrayFile;
import dev.halfulp.internal.onnx.table.Table;
import dev.hardwood.Validity;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.LayerKind;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** A column as the file stores it. */
final class ParquetColumn implements ColumnValues {
    /** What the values mean. */
    private enum Kind {
        HALF,
        FLOAT,
        DOUBLE,
        INTEGER,
        DECIMAL,
        BOOLEAN,
        NULL,
        TEXT,
        UUID,
        DATE,
        TIMESTAMP,
        OTHER
    }

    private final String file;
    private final String name;
    private final ColumnReader reader;
    private final ColumnSchema schema;
    private final RangeWatch range;
    private final Kind kind;
    private final boolean unsigned;
    private Validity valid;
    private Validity validLists;
    private int[] offsets;
    private float[] floats;
    private int rows;
    private int passed;

    ParquetColumn(String file, String name, ColumnReader reader, RangeWatch range) {
        this.file = file;
        this.name = name;
        this.reader = reader;
        this.range = range;
        schema = reader.getColumnSchema();
        kind = kindOf(schema);
        unsigned = schema.logicalType() instanceof LogicalType.IntType integer && !integer.isSigned();
    }

    private static Kind kindOf(ColumnSchema schema) {
        return switch (schema.logicalType()) {
            case LogicalType.Float16Type _ -> Kind.HALF;
            case LogicalType.IntType _ -> Kind.INTEGER;
            case LogicalType.DecimalType _ -> Kind.DECIMAL;
            case LogicalType.NullType _ -> Kind.NULL;
            case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ -> Kind.TEXT;
            case LogicalType.UuidType _ -> Kind.UUID;
            case LogicalType.DateType _ -> Kind.DATE;
            case LogicalType.TimestampType _ -> Kind.TIMESTAMP;
            case null ->
                switch (schema.type()) {
                    case FLOAT -> Kind.FLOAT;
                    case DOUBLE -> Kind.DOUBLE;
                    case INT32, INT64 -> Kind.INTEGER;
                    case BOOLEAN -> Kind.BOOLEAN;
                    case BYTE_ARRAY -> Kind.TEXT;
                    case INT96 -> Kind.TIMESTAMP;
                    case FIXED_LEN_BYTE_ARRAY -> Kind.OTHER;
                };
            default -> Kind.OTHER;
        };
    }

    @Override
    public String name() {
        return name;
    }

    /** As {@link ArrayFile#naturalType}. */
    static Optional<DType> naturalType(ColumnSchema schema) {
        return switch (kindOf(schema)) {
            case HALF -> Optional.of(DType.F16);
            case FLOAT -> Optional.of(DType.F32);
            case DOUBLE, INTEGER, DECIMAL -> Optional.of(DType.F64);
            default -> Optional.empty();
        };
    }

    static Table.Kind kindOfCells(ColumnSchema schema) {
        return switch (kindOf(schema)) {
            case HALF, FLOAT, DOUBLE, INTEGER, DECIMAL -> Table.Kind.NUMBER;
            case BOOLEAN -> Table.Kind.BOOLEAN;
            case NULL -> Table.Kind.ANY;
            case TEXT, UUID, DATE, TIMESTAMP, OTHER -> Table.Kind.TEXT;
        };
    }

    static String typeOf(ColumnSchema schema) {
        return kindOf(schema).name().toLowerCase(Locale.ROOT);
    }

    /** Whether each value is a long. */
    static boolean holdsLongs(ColumnSchema schema) {
        return kindOf(schema) == Kind.INTEGER
                && !(schema.logicalType() instanceof LogicalType.IntType type
                        && !type.isSigned()
                        && type.bitWidth() == Long.SIZE);
    }

    @Override
    public void pass(int count) {
        passed += count;
    }

    @Override
    public int rowsAhead() {
        if (passed >= rows && !ParquetPart.decode(file, this::nextBatch)) {
            throw new FormatException(
                    file, "it is damaged: column " + FormatException.quote(name) + " has fewer rows than the file");
        }
        return rows - passed;
    }

    private boolean nextBatch() throws IOException {
        if (!reader.nextBatch()) {
            return false;
        }
        passed = 0;
        rows = reader.getRecordCount();
        valid = reader.getLeafValidity();
        floats = kind == Kind.FLOAT ? reader.getFloats() : null;
        for (int layer = 0; layer < reader.getLayerCount(); layer++) {
            if (reader.getLayerKind(layer) == LayerKind.REPEATED) {
                offsets = reader.getLayerOffsets(layer);
                validLists = reader.getLayerValidity(layer);
            }
        }
        return rows > 0;
    }

    @Override
    public boolean isList() {
        return offsets != null;
    }

    @Override
    public int length(int row) {
        return !isList() ? 1 : validLists.isNull(passed + row) ? -1 : index(row + 1, 0) - index(row, 0);
    }

    @Override
    public boolean isNull(int row, int element) {
        return kind == Kind.NULL || length(row) < 0 || valid.isNull(index(row, element));
    }

    private int index(int row, int element) {
        return isList() ? offsets[passed + row] + element : passed + row;
    }

    @Override
    public boolean copyFloats(
            int count, int element, int elements, boolean nullIsNaN, float[] into, int at, int stride) {
        if ((kind != Kind.FLOAT && kind != Kind.DOUBLE)
                || (valid.hasNulls() && (!nullIsNaN || isList()))
                || (isList() && validLists.hasNulls())) {
            return false;
        } else if (isList()) {
            for (int row = 0; row < count; row++) {
                copy(index(row, element), elements, into, at + row * stride, 1);
            }
            return true;
        }
        copy(passed, count, into, at, stride);
        for (int row = 0; row < count && valid.hasNulls(); row++) {
            if (valid.isNull(passed + row)) {
                into[at + row * stride] = Float.NaN;
            }
        }
        return true;
    }

    private void copy(int from, int count, float[] into, int at, int step) {
        if (kind == Kind.FLOAT) {
            // The JIT's quick compiler would load the field, and multiply, for each element.
            float[] source = floats;
            for (int k = from, end = from + count, to = at; k < end; k++, to += step) {
                into[to] = source[k];
            }
            return;
        }
        double[] doubles = reader.getDoubles();
        for (int k = 0; k < count; k++) {
            double wide = doubles[from + k];
            float narrow = (float) wide;
            into[at + k * step] = narrow;
            if (narrow != wide && (narrow == 0 || Float.isInfinite(narrow)) && !valid.isNull(from + k)) {
                range.check(wide, narrow, DType.F32);
            }
        }
    }

    @Override
    public double number(int row, int element, DType dtype) {
        int at = index(row, element);
        return switch (kind) {
            case FLOAT -> dtype == DType.F16 ? range.round(floats[at], dtype) : floats[at];
            case HALF -> half(at);
            case DOUBLE -> range.round(reader.getDoubles()[at], dtype);
            case BOOLEAN -> reader.getBooleans()[at] ? 1 : 0;
            case INTEGER -> {
                long whole = whole(at);
                // A large long would round twice by way of a double.
                yield whole == (int) whole && !(unsigned && whole < 0)
                        ? range.round((double) whole, dtype)
                        : range.parse(text(row, element), dtype, 0);
            }
            case DECIMAL -> range.parse(text(row, element), dtype, 0);
            default ->
                throw new FormatException(
                        file,
                        "column " + FormatException.quote(name) + " holds " + description()
                                + ", not numbers; --columns picks columns");
        };
    }

    @Override
    public String text(int row, int element) {
        int at = index(row, element);
        return switch (kind) {
            case HALF -> Numbers.printPlain(half(at), DType.F16);
            case FLOAT -> Numbers.printPlain(floats[at], DType.F32);
            case DOUBLE -> Numbers.printPlain(reader.getDoubles()[at], DType.F64);
            case INTEGER -> unsigned ? Long.toUnsignedString(whole(at)) : Long.toString(whole(at));
            case BOOLEAN -> Boolean.toString(reader.getBooleans()[at]);
            case DECIMAL -> decimal(at).toPlainString();
            case TEXT -> string(bytes(at));
            case UUID -> {
                ByteBuffer halves = ByteBuffer.wrap(bytes(at));
                yield new UUID(halves.getLong(), halves.getLong()).toString();
            }
            case DATE -> LocalDate.ofEpochDay(whole(at)).toString();
            case TIMESTAMP ->
                schema.logicalType() instanceof LogicalType.TimestampType type
                        ? timestamp(whole(at), type)
                        : legacyTimestamp(bytes(at));
            case NULL, OTHER -> {
                if (schema.type() != PhysicalType.FIXED_LEN_BYTE_ARRAY) {
                    throw new FormatException(
                            file,
                            "column " + FormatException.quote(name) + " holds " + description()
                                    + ", which cannot be read as text");
                }
                yield HexFormat.of().formatHex(bytes(at));
            }
        };
    }

    /** Ids that differ only in bytes that are not text would otherwise come out alike. */
    private String string(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\ufffd') >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
            throw new FormatException(
                    file, "column " + FormatException.quote(name) + " holds bytes that are not UTF-8");
        }
        return text;
    }

    private String description() {
        return switch (kind) {
            case TEXT -> "text";
            case UUID -> "UUIDs";
            case DATE -> "dates";
            case TIMESTAMP -> "timestamps";
            default -> "values of type " + (schema.logicalType() == null ? schema.type() : schema.logicalType());
        };
    }

    /** The value of a row, in a column for which {@link #holdsLongs} is true. */
    long integer(int row) {
        return whole(passed + row);
    }

    private long whole(int at) {
        if (schema.type() == PhysicalType.INT64) {
            return reader.getLongs()[at];
        }
        return unsigned ? Integer.toUnsignedLong(reader.getInts()[at]) : reader.getInts()[at];
    }

    private float half(int at) {
        byte[] littleEndian = bytes(at);
        return Float.float16ToFloat((short) ((littleEndian[1] << Byte.SIZE) | (littleEndian[0] & 0xff)));
    }

    private BigDecimal decimal(int at) {
        boolean small = schema.type() == PhysicalType.INT32 || schema.type() == PhysicalType.INT64;
        return new BigDecimal(
                small ? BigInteger.valueOf(whole(at)) : new BigInteger(bytes(at)),
                ((LogicalType.DecimalType) schema.logicalType()).scale());
    }

    private byte[] bytes(int at) {
        return Arrays.copyOfRange(reader.getBinaryValues(), reader.getBinaryStarts()[at], reader.getBinaryEnds()[at]);
    }

    /** As Spark writes them: the nanoseconds of a day, and then that day's Julian number. */
    private static String legacyTimestamp(byte[] bytes) {
        ByteBuffer parts = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long nanos = parts.getLong();
        return LocalDate.EPOCH
                .with(JulianFields.JULIAN_DAY, parts.getInt())
                .atStartOfDay()
                .plusNanos(nanos)
                .toString();
    }

    private static String timestamp(long ticks, LogicalType.TimestampType type) {
        Instant instant = Instant.EPOCH.plus(
                ticks,
                switch (type.unit()) {
                    case MILLIS -> ChronoUnit.MILLIS;
                    case MICROS -> ChronoUnit.MICROS;
                    case NANOS -> ChronoUnit.NANOS;
                });
        return type.isAdjustedToUTC()
                ? instant.toString()
                : LocalDateTime.ofInstant(instant, ZoneOffset.UTC).toString();
    }
}
