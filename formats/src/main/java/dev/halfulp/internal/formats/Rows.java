package dev.halfulp.internal.formats;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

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

    /** The values, which must be f32, if none is NaN or reaches a limit. */
    public float[] floatsBelow(float limit, String meaning) {
        float[] floats = values.data().toArray(JAVA_FLOAT_UNALIGNED);
        for (int i = 0; i < floats.length; i++) {
            if (Float.isNaN(floats[i]) || Math.abs(floats[i]) >= limit) {
                throw new FormatException(
                        place.apply(i / (floats.length / count())),
                        "it holds " + floats[i] + ", which is not " + meaning);
            }
        }
        return floats;
    }
}
