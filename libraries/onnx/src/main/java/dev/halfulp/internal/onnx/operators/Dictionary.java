package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds strings or numbers in a list. Of equal keys the last counts, NaN equals NaN, and the two zeros are equal. */
final class Dictionary {
    private final DataType type;
    private final long size;
    private final Map<Object, Long> positions = new HashMap<>();

    Dictionary(HostTensor keys) {
        type = keys.type();
        size = keys.length();
        List<?> list = keys(keys);
        for (int k = 0; k < list.size(); k++) {
            positions.put(list.get(k), (long) k);
        }
    }

    private static List<?> keys(HostTensor tensor) {
        if (tensor.type() == DataType.STRING) {
            return List.of(tensor.strings());
        }
        return tensor.type().isFloat()
                ? Arrays.stream(tensor.doubles()).mapToObj(value -> value + 0.0).toList()
                : Arrays.stream(tensor.longs()).boxed().toList();
    }

    boolean hasNoRepeats() {
        return positions.size() == size;
    }

    void requireKeys(DataType given) {
        if (given.isFloat() != type.isFloat() || given.isInteger() != type.isInteger()) {
            throw new IllegalArgumentException("its keys are " + type + ", but it is given " + given);
        }
    }

    /** The position of each element, or the length of the list for one that is not in it. */
    long[] find(HostTensor tensor) {
        return keys(tensor).stream()
                .mapToLong(key -> positions.getOrDefault(key, size))
                .toArray();
    }
}
