package dev.halfulp.internal.formats;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Some rows of a file.
 *
 * @param values of shape (rows, columns)
 * @param ids one for each row, or none
 * @param place the file, and the line or row there, of each of these rows
 */
public record Rows(NdArray values, List<String> ids, IntFunction<String> place) {
    public int count() {
        return values.shape().getFirst().intValue();
    }

    /** The values, which must be f32, if all are finite when stored in a type. */
    public float[] floatsFiniteIn(DType storage) {
        float[] floats = values.data().toArray(JAVA_FLOAT_UNALIGNED);
        int i = Internals.type(storage).firstNotFinite(floats);
        if (i >= 0) {
            throw new FormatException(
                    place.apply(i / (floats.length / count())),
                    "it holds " + floats[i] + ", which is not a finite "
                            + (storage == DType.F16 ? "f16; use --storage f32" : "f32"));
        }
        return floats;
    }
}
