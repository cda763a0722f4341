package dev.halfulp;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.math.StoredValues;

/** What is done with the elements of an expression. */
enum Goal {
    STORE(Kernel.Kind.MAP),
    SUM(Kernel.Kind.SUM),
    MIN(Kernel.Kind.MAX),
    MAX(Kernel.Kind.MAX),
    ARGMAX(Kernel.Kind.ARGMAX);

    final Kernel.Kind schedule;

    Goal(Kernel.Kind schedule) {
        this.schedule = schedule;
    }

    /** The type in which a reduction sees elements. */
    static Type widened(Type type) {
        return type == Type.F16 ? Type.F32 : type;
    }

    /** What the schedule is given for an element. */
    Node finish(Node value) {
        Node wide = value.convert(widened(value.type()));
        return switch (this) {
            // Copies keep a NaN's bits, and functions give the canonical NaN already.
            case STORE -> value instanceof Node.Apply ? StoredValues.canonical(value) : value;
            case SUM -> wide;
            case MIN, MAX, ARGMAX -> OrderKeys.key(wide, this != MIN);
        };
    }
}
