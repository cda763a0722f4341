package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import java.util.List;

/** An array that is in memory, or in a file that is read when its elements are asked for. */
public interface ArraySource {
    List<Long> shape();

    DType dtype();

    /** All the elements. */
    NdArray whole();

    /** Some positions along the first axis. The next call may use their memory again. */
    NdArray rows(long first, long count);
}
