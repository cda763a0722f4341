package dev.halfulp.internal.onnx.graph;

import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import dev.halfulp.internal.io.OpenFile;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Reads tensors from their messages, or from other files in the model's folder. */
final class TensorReader {
    /** The types from code 17 on, which are newer than the generated classes. */
    private static final List<String> NEWER_TYPES = List.of(
            "FLOAT8E4M3FN",
            "FLOAT8E4M3FNUZ",
            "FLOAT8E5M2",
            "FLOAT8E5M2FNUZ",
            "UINT4",
            "INT4",
            "FLOAT4E2M1",
            "FLOAT8E8M0",
            "UINT2",
            "INT2");

    private static final int FIRST_NEWER_TYPE = 17;

    private static final int LEAST_BULK = 1 << 12;

    /** The files that external weights have been read from. */
    final Set<Path> files = new TreeSet<>();

    /** The folder and the arena are null for a model that was loaded from bytes. */
    private final Path folder;

    private final Arena arena;

    private final Set<String> unsupported;

    TensorReader(Path folder, Arena arena, Set<String> unsupported) {
        this.arena = arena;
        this.folder = folder;
        this.unsupported = unsupported;
    }

    static Optional<DataType> type(long code) {
        return Optional.ofNullable(
                switch (typeName(code)) {
                    case "FLOAT16" -> DataType.F16;
                    case "FLOAT" -> DataType.F32;
                    case "DOUBLE" -> DataType.F64;
                    case "INT8" -> DataType.INT8;
                    case "UINT8" -> DataType.UINT8;
                    case "INT4" -> DataType.INT4;
                    case "UINT4" -> DataType.UINT4;
                    case "INT16" -> DataType.INT16;
                    case "UINT16" -> DataType.UINT16;
                    case "UINT32" -> DataType.UINT32;
                    case "UINT64" -> DataType.UINT64;
                    case "INT32" -> DataType.INT32;
                    case "INT64" -> DataType.INT64;
                    case "BOOL" -> DataType.BOOL;
                    case "STRING" -> DataType.STRING;
                    default -> null;
                });
    }

    static String typeName(long code) {
        if (code >= 0 && code < FIRST_NEWER_TYPE) {
            return TensorProto.DataType.forNumber((int) code).name();
        }
        long newer = code - FIRST_NEWER_TYPE;
        return newer >= 0 && newer < NEWER_TYPES.size() ? NEWER_TYPES.get((int) newer) : "number " + code;
    }

    /** A type, or a stand-in for one that is then noted as unsupported. */
    DataType noteType(int code) {
        return type(code).orElseGet(() -> {
            unsupported.add("the type " + typeName(code));
            return DataType.F32;
        });
    }

    HostTensor read(TensorProto proto) {
        DataType type = noteType(proto.getDataType());
        if (type(proto.getDataType()).isEmpty()) {
            return HostTensor.blank(type);
        }
        return named(
                proto,
                () -> isRaw(proto)
                        ? raw(proto, type).decode()
                        : new HostTensor(type, shape(proto), listed(proto, type)));
    }

    /** A tensor's bytes, if it is large and a device can take them as they are. */
    Optional<RawTensor> readBulk(TensorProto proto) {
        return type(proto.getDataType())
                .filter(type -> (type.isFloat() || type == DataType.INT8 || type == DataType.UINT8)
                        && isRaw(proto)
                        && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN))
                .map(type -> named(proto, () -> Shapes.length(shape(proto)) < LEAST_BULK ? null : raw(proto, type)));
    }

    private static <T> T named(TensorProto proto, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the tensor '" + proto.getName() + "' is malformed: " + e.getMessage(), e);
        }
    }

    private static long[] shape(TensorProto proto) {
        return longs(proto.getDimsList());
    }

    private static boolean isRaw(TensorProto proto) {
        return proto.hasRawData() || proto.getDataLocation() == TensorProto.DataLocation.EXTERNAL;
    }

    private RawTensor raw(TensorProto proto, DataType type) {
        long[] shape = shape(proto);
        return new RawTensor(
                type,
                shape,
                proto.getDataLocation() == TensorProto.DataLocation.EXTERNAL
                        ? external(proto, type, shape)
                        : MemorySegment.ofBuffer(proto.getRawData().asReadOnlyByteBuffer()));
    }

    private static Object listed(TensorProto proto, DataType type) {
        return switch (type) {
            case F32 -> floats(proto.getFloatDataList());
            case F64 ->
                proto.getDoubleDataList().stream()
                        .mapToDouble(Double::doubleValue)
                        .toArray();
            case INT64 -> longs(proto.getInt64DataList());
            case INT8, UINT8, INT4, UINT4 -> {
                // Each integer of the list holds one byte of the raw form.
                var bytes = (byte[]) HostTensor.vector(DataType.INT32, listed(proto, DataType.INT32))
                        .cast(DataType.INT8)
                        .array();
                yield new RawTensor(type, shape(proto), MemorySegment.ofArray(bytes))
                        .decode()
                        .array();
            }
            case STRING -> strings(proto.getStringDataList());
            case INT32 ->
                proto.getInt32DataList().stream().mapToInt(Integer::intValue).toArray();
            case UINT32, UINT64 ->
                HostTensor.vector(DataType.INT64, longs(proto.getUint64DataList()))
                        .cast(type)
                        .array();
            case BOOL, INT16, UINT16 ->
                HostTensor.vector(DataType.INT32, listed(proto, DataType.INT32))
                        .cast(type)
                        .array();
            case F16 -> {
                var halves = new short[proto.getInt32DataCount()];
                for (int k = 0; k < halves.length; k++) {
                    halves[k] = (short) proto.getInt32Data(k);
                }
                yield halves;
            }
        };
    }

    static float[] floats(List<Float> list) {
        var floats = new float[list.size()];
        for (int k = 0; k < floats.length; k++) {
            floats[k] = list.get(k);
        }
        return floats;
    }

    static long[] longs(List<Long> list) {
        return list.stream().mapToLong(Long::longValue).toArray();
    }

    static String[] strings(List<ByteString> list) {
        return list.stream().map(ByteString::toStringUtf8).toArray(String[]::new);
    }

    private MemorySegment external(TensorProto proto, DataType type, long[] shape) {
        var entries = new HashMap<String, String>();
        proto.getExternalDataList().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        String location = entries.getOrDefault("location", "");
        long offset = Long.parseLong(entries.getOrDefault("offset", "0"));
        long bytes = RawTensor.byteSize(type, shape);
        if (entries.containsKey("length")) {
            RawTensor.requireBytes(type, shape, Long.parseLong(entries.get("length")));
        }
        try (var file = new OpenFile(withinFolder(location))) {
            if (offset < 0 || bytes > file.size() - offset) {
                throw new IllegalArgumentException("'" + location + "' has no " + bytes + " bytes at offset " + offset);
            }
            return file.read(offset, arena.allocate(bytes, Long.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Neither a path nor a symbolic link may lead out of the folder. */
    private Path withinFolder(String location) throws IOException {
        if (folder == null) {
            throw new IllegalArgumentException(
                    "its values are in the file '" + location + "', so load the model from a path");
        }
        Path file = folder.resolve(location).normalize();
        if (!file.startsWith(folder) || !file.toRealPath().startsWith(folder) || !Files.isRegularFile(file)) {
            throw new IllegalArgumentException("'" + location + "' is not a file within the model's folder");
        }
        files.add(file);
        return file;
    }
}
