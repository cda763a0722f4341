package dev.halfulp.internal.onnx.boosters;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;

/** Parses Universal Binary JSON, as far as XGBoost writes it, into the values of a {@link Document}. */
final class UbjsonDecoder {
    private static final int MAX_DEPTH = 64;

    private final ByteBuffer bytes;

    private UbjsonDecoder(byte[] contents) {
        bytes = ByteBuffer.wrap(contents);
    }

    static Object parse(byte[] contents) {
        var reader = new UbjsonDecoder(contents);
        try {
            Object value = reader.value(0);
            if (reader.bytes.hasRemaining()) {
                throw reader.malformed();
            }
            return value;
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("it is cut short", e);
        }
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException("its UBJSON is malformed near byte " + bytes.position());
    }

    private Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw malformed();
        }
        byte marker = bytes.get();
        return switch (marker) {
            case '{' -> object(depth);
            case '[' -> array(depth);
            case 'S' -> string();
            case 'Z' -> null;
            case 'T' -> 1.0;
            case 'F' -> 0.0;
            default -> number(marker);
        };
    }

    private double number(byte marker) {
        return switch (marker) {
            case 'i' -> bytes.get();
            case 'U' -> Byte.toUnsignedInt(bytes.get());
            case 'I' -> bytes.getShort();
            case 'l' -> bytes.getInt();
            case 'L' -> (double) bytes.getLong();
            case 'd' -> bytes.getFloat();
            case 'D' -> bytes.getDouble();
            default -> throw malformed();
        };
    }

    /**
     * Reads the length of a string or a container. Each element takes at least a byte, so the rest of the file bounds
     * it.
     */
    private int count() {
        double count = number(bytes.get());
        if (count < 0 || count % 1 != 0) {
            throw malformed();
        } else if (count > bytes.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) count;
    }

    /** Passes a marker if it comes next. */
    private boolean takes(char marker) {
        if (bytes.get() == marker) {
            return true;
        }
        bytes.position(bytes.position() - 1);
        return false;
    }

    private String string() {
        var text = new byte[count()];
        bytes.get(text);
        return new String(text, StandardCharsets.UTF_8);
    }

    private Object object(int depth) {
        var fields = new HashMap<String, Object>();
        while (!takes('}')) {
            fields.put(string(), value(depth + 1));
        }
        return fields;
    }

    private Object array(int depth) {
        if (takes('$')) {
            byte type = bytes.get();
            if (!takes('#')) {
                throw malformed();
            }
            var numbers = new double[count()];
            for (int k = 0; k < numbers.length; k++) {
                numbers[k] = number(type);
            }
            return numbers;
        }
        var elements = new ArrayList<>();
        int count = takes('#') ? count() : -1;
        while (count < 0 ? !takes(']') : elements.size() < count) {
            elements.add(value(depth + 1));
        }
        return elements.stream().allMatch(Double.class::isInstance)
                ? elements.stream().mapToDouble(Double.class::cast).toArray()
                : elements;
    }
}
