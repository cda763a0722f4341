package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/** The contract's rule for NaNs that reach memory. */
public final class StoredValues {
    private StoredValues() {}

    /** The value, with any NaN replaced by the canonical one. */
    public static Node canonical(Node value) {
        // Chosen among integers: a compiler may take one float NaN to be as good as another.
        Node canonicalBits = Node.constant(value.type().bitsType(), value.type().encode(Double.NaN));
        Node isNaN = value.type() == Type.F16 ? value.bits().and(0x7fff).isGreater(0x7c00) : value.isNaN();
        return isNaN.select(canonicalBits, value.bits()).bitcast(value.type());
    }
}
