package dev.halfulp.internal.text.model;

import dev.halfulp.internal.text.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** A small file of weights: the length of a JSON header in eight bytes, the header, and the tensors' bytes. */
final class Safetensors {
    private final Json header;
    private final ByteBuffer data;

    Safetensors(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        long length = bytes.remaining() < Long.BYTES ? -1 : bytes.getLong();
        if (length < 0 || length > bytes.remaining()) {
            throw new IllegalArgumentException(file + " is not a safetensors file, or it is cut short");
        }
        header = Json.read(file, new ByteArrayInputStream(bytes.array(), Long.BYTES, (int) length));
        data = bytes.position(Long.BYTES + (int) length).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A tensor that must have some number of elements. */
    float[] floats(String name, long count) {
        Json type = header.get(name).get("dtype");
        int size = switch (type.string()) {
            case "F32" -> Float.BYTES;
            case "F16", "BF16" -> Short.BYTES;
            default -> throw type.unsupported();
        };
        Json offsets = header.get(name).get("data_offsets");
        int start = offsets.get(0).count();
        int end = offsets.get(1).count();
        if (end > data.limit() || end < start || (end - start) / size != count) {
            throw offsets.fault("must span " + count + " numbers within the file");
        }
        boolean halves = type.string().equals("F16");
        var values = new float[(int) count];
        for (int k = 0, at = start; k < values.length; k++, at += size) {
            values[k] = size == Float.BYTES
                    ? data.getFloat(at)
                    : halves ? Float.float16ToFloat(data.getShort(at)) : Float.intBitsToFloat(data.getShort(at) << 16);
        }
        return values;
    }
}
