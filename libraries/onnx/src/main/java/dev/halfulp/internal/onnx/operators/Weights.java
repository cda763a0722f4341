package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Optional;
import java.util.function.Function;

/** The constant inputs of one node while its model loads, for a {@link Lowering} that keeps them in another form. */
public interface Weights {
    /** How products of floats are added whose right factor is a constant. */
    Contraction.Order order();

    /** An input, if it is a constant. */
    Optional<Term> find(int position);

    /**
     * Makes something of a constant input. Unless that is null, the input is dropped.
     *
     * @param form tells what is made from whatever other nodes make of the same constant. Those with an equal one share the result
     */
    <T> Optional<T> replace(int position, Object form, Class<T> type, Function<Term, T> maker);

    /** Has the node no longer given an input. It is not uploaded if nothing else reads it. */
    void drop(int position);

    /** Computes a constant now, and keeps it on the device as it is. */
    Term keep(Term constant);

    /** Computes a matrix now, and keeps it only as the right factor of products of some order whose left one has some type. */
    Term code(Term matrix, DataType left, Contraction.Order order);
}
