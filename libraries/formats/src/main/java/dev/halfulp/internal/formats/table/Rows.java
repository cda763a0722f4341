package dev.halfulp.internal.formats.table;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;

/**
 * Some rows of a file.
 *
 * @param values of shape (rows, columns)
 *
 * @param place the file, and the line or row there, of each of these rows
 */
public record Rows(NdArray values, Ids ids, Places place) {
    private static final long MAX_NUMBERS = Integer.MAX_VALUE - 8;

    /** The bytes of a chunk, which is read whatever the size of the heap. */
    private static final long ALWAYS_FITS = 1 << 25;

    public int count() {
        return values.shape().getFirst().intValue();
    }

    /** Refuses, before anything is allocated, more rows at once than the heap or an array could take. */
    public static void requireRoom(String file, long count, int width, DType dtype) {
        long bytes = count * width * dtype.bytes();
        if (count * width > MAX_NUMBERS || bytes > Math.max(Runtime.getRuntime().maxMemory() / 2, ALWAYS_FITS)) {
            throw new FormatException(
                    file,
                    "its " + count + " rows of " + width + " numbers would take " + bytes / 1_000_000
                            + " MB at once, which is too much; split the file");
        }
    }

    /** The ids, if all are valid text. Ids that nothing will print need not be. */
    public Ids legibleIds() {
        return ids.legible(place);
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
