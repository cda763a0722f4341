package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.ir.Kernel;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a kernel's program depends on besides the kernel.
 *
 * @param aligned whether every array starts on a 16-byte boundary
 * @param pointers for each array, which pointer it lies behind
 */
public record Variant(boolean aligned, List<Integer> pointers) {
    /** The usual case: every array aligned, and behind a pointer of its own. */
    public static Variant plain(Kernel kernel) {
        return new Variant(
                true, IntStream.range(0, kernel.arrayTypes().size()).boxed().toList());
    }

    int pointerCount() {
        return pointers.isEmpty() ? 0 : Collections.max(pointers) + 1;
    }
}
