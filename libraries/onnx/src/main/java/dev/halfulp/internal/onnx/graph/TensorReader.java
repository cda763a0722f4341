package dev.halfulp.internal.onnx.graph;

import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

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

    /** Null for a model that has no file. */
    private final Path folder;

    private final Set<String> unsupported;

    TensorReader(Path folder, Set<String> unsupported) {
        this.folder = folder;
        this.unsupported = unsupported;
    }

    static Optional<DataType> type(long code) {
        return Optional.ofNullable(
                switch (typeName(code)) {
                    case "FLOAT16" -> DataType.F16;
                    case "FLOAT" -> DataType.F32;
                    case "DOUBLE" -> DataType.F64;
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
        long[] shape = proto.getDimsList().stream().mapToLong(Long::longValue).toArray();
        try {
            if (proto.getDataLocation() == TensorProto.DataLocation.EXTERNAL) {
                return external(proto, type, shape);
            } else if (proto.hasRawData()) {
                requireBytes(type, shape, proto.getRawData().size());
                return decode(type, shape, proto.getRawData().asReadOnlyByteBuffer());
            }
            return new HostTensor(type, shape, listed(proto, type));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the tensor '" + proto.getName() + "' is malformed: " + e.getMessage(), e);
        }
    }

    /** The modes of a {@code TreeEnsemble}, which are the one use of UINT8 that is supported. */
    HostTensor readModes(TensorProto proto) {
        if (proto.getDataType() != TensorProto.DataType.UINT8_VALUE) {
            return read(proto);
        }
        ByteString raw = proto.getRawData();
        return HostTensor.vector(
                DataType.INT32,
                proto.hasRawData()
                        ? IntStream.range(0, raw.size())
                                .map(k -> Byte.toUnsignedInt(raw.byteAt(k)))
                                .toArray()
                        : listed(proto, DataType.INT32));
    }

    private static Object listed(TensorProto proto, DataType type) {
        return switch (type) {
            case F32 -> floats(proto.getFloatDataList());
            case F64 ->
                proto.getDoubleDataList().stream()
                        .mapToDouble(Double::doubleValue)
                        .toArray();
            case INT64 -> longs(proto.getInt64DataList());
            case STRING -> strings(proto.getStringDataList());
            case INT32 ->
                proto.getInt32DataList().stream().mapToInt(Integer::intValue).toArray();
            case BOOL ->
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

    private static long bytes(DataType type, long[] shape) {
        long size = switch (type) {
            case BOOL -> 1;
            case F16 -> 2;
            case F32, INT32 -> 4;
            case F64, INT64 -> 8;
            case STRING -> throw new IllegalArgumentException("strings cannot be stored as raw bytes");
        };
        return size * Shapes.length(shape);
    }

    private static void requireBytes(DataType type, long[] shape, long found) {
        if (found != bytes(type, shape)) {
            throw new IllegalArgumentException(
                    type + Arrays.toString(shape) + " takes " + bytes(type, shape) + " bytes, not " + found);
        }
    }

    private static HostTensor decode(DataType type, long[] shape, ByteBuffer bytes) {
        HostTensor tensor = HostTensor.blank(type, shape);
        bytes.order(ByteOrder.LITTLE_ENDIAN);
        switch (tensor.array()) {
            case float[] floats -> bytes.asFloatBuffer().get(floats);
            case double[] doubles -> bytes.asDoubleBuffer().get(doubles);
            case short[] halves -> bytes.asShortBuffer().get(halves);
            case int[] ints -> bytes.asIntBuffer().get(ints);
            case long[] longs -> bytes.asLongBuffer().get(longs);
            default -> {
                var booleans = (boolean[]) tensor.array();
                for (int k = 0; k < booleans.length; k++) {
                    booleans[k] = bytes.get() != 0;
                }
            }
        }
        return tensor;
    }

    private HostTensor external(TensorProto proto, DataType type, long[] shape) {
        var entries = new HashMap<String, String>();
        proto.getExternalDataList().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        String location = entries.getOrDefault("location", "");
        long offset = Long.parseLong(entries.getOrDefault("offset", "0"));
        long bytes = bytes(type, shape);
        if (entries.containsKey("length")) {
            requireBytes(type, shape, Long.parseLong(entries.get("length")));
        }
        try (FileChannel file = FileChannel.open(withinFolder(location))) {
            if (offset < 0 || bytes > file.size() - offset) {
                throw new IllegalArgumentException("'" + location + "' has no " + bytes + " bytes at offset " + offset);
            } else if (bytes > ModelFile.MAX_BYTES) {
                throw new IllegalArgumentException("it is larger than 2 GiB");
            }
            ByteBuffer buffer = ByteBuffer.allocate((int) bytes);
            while (buffer.hasRemaining()) {
                if (file.read(buffer, offset + buffer.position()) < 0) {
                    throw new IOException(location + " was cut short while it was read");
                }
            }
            return decode(type, shape, buffer.flip());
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
        return file;
    }
}
