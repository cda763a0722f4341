package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Type;

/** A node of the graph that the engine is handed. Nodes are immutable, and are shared by identity. */
public abstract sealed class Value
        permits Storage, Reshaped, Literal, Operation, View, Transposed, LineTotals, Product, Ensemble.Totals {
    /** Null while it is made of numbers alone, which take the type of what they meet. */
    public final Type type;

    /** Null if there is no buffer in it. */
    public final Shape shape;

    Value(Type type, Shape shape) {
        this.type = type;
        this.shape = shape;
    }
}
