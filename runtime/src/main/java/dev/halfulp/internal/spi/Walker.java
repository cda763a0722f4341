package dev.halfulp.internal.spi;

import dev.halfulp.internal.ir.Type;
import java.util.List;

/** A {@link dev.halfulp.internal.ir.Forest} that is ready to run. */
@FunctionalInterface
public interface Walker {
    /**
     * Stores the f64 totals of at least one row, row after row, with the canonical NaN for any NaN.
     *
     * @param tables the forest's tables, on the device
     * @param type that of the rows: f32 or f64
     * @param offset where the rows start, in elements
     * @param totalsOffset where the totals start, in elements
     */
    void run(List<Memory> tables, Type type, Memory rows, long offset, int count, Memory totals, long totalsOffset);
}
