package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;

/** The contract's rule for NaNs that reach memory. */
public final class StoredValues {
    /** What makes a half canonical. It is a call, so that a back end that narrows halves in its own way can tell it. */
    public static final Routine CANONICAL_HALF = Routine.of(Type.F16, StoredValues::replaceNaN);

    private StoredValues() {}

    /** The value, with any NaN replaced by the canonical one. */
    public static Node canonical(Node value) {
        return value.type() == Type.F16 ? CANONICAL_HALF.call(value) : replaceNaN(value);
    }

    private static Node replaceNaN(Node value) {
        // Chosen among integers: a compiler may take one float NaN to be as good as another.
        Node canonicalBits = Node.constant(value.type().bitsType(), value.type().encode(Double.NaN));
        Node isNaN = value.type() == Type.F16 ? value.bits().and(0x7fff).isGreater(0x7c00) : value.isNaN();
        return isNaN.select(canonicalBits, value.bits()).bitcast(value.type());
    }
}
