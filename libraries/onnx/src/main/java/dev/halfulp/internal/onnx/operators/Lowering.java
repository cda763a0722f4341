package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.function.Function;

/** A node whose attributes have been read. It makes the terms of its outputs from those of its inputs. */
@FunctionalInterface
public interface Lowering {
    List<Term> apply(Inputs inputs);

    /** One for an operator with a single output. */
    static Lowering of(Function<Inputs, Term> output) {
        return inputs -> List.of(output.apply(inputs));
    }
}
