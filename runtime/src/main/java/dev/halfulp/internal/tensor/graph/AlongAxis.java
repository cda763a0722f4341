package dev.halfulp.internal.tensor.graph;

/** A function that works on each line along one axis of a term. */
@FunctionalInterface
public interface AlongAxis {
    Term apply(Term x, int axis);
}
