package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.math.StoredValues;
import java.util.Locale;

/** What is done with the elements of an expression. */
public enum Goal {
    STORE(Kernel.Kind.MAP),
    /** The same in a kernel that also reduces rows. */
    STORE_ROWS(Kernel.Kind.MAP),
    /** Of one expression, or of the products of two. */
    SUM(Kernel.Kind.SUM),
    MIN(Kernel.Kind.MAX),
    MAX(Kernel.Kind.MAX),
    ARGMIN(Kernel.Kind.ARGMAX),
    ARGMAX(Kernel.Kind.ARGMAX),
    SCATTER(Kernel.Kind.SCATTER),
    SCATTER_ADD(Kernel.Kind.SCATTER_ADD);

    final Kernel.Kind schedule;

    Goal(Kernel.Kind schedule) {
        this.schedule = schedule;
    }

    static Node widen(Node value) {
        return value.convert(value.type().arithmetic());
    }

    /** What the schedule is given for an element. */
    Node finish(Node value) {
        return switch (this) {
            // Copies keep a NaN's bits, and functions give the canonical NaN already.
            case STORE, STORE_ROWS, SCATTER, SCATTER_ADD ->
                value instanceof Node.Apply ? StoredValues.canonical(value) : value;
            case SUM -> widen(value);
            case MIN, ARGMIN -> OrderKeys.key(widen(value), false);
            case MAX, ARGMAX -> OrderKeys.key(widen(value), true);
        };
    }

    void requireTerms(long count) {
        if (count == 0 && this != SUM) {
            throw new IllegalArgumentException(name().toLowerCase(Locale.ROOT) + " of no elements is undefined");
        }
    }
}
