package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A node whose attributes have been read. It makes the terms of its outputs from those of its inputs. */
@FunctionalInterface
public interface Lowering {
    List<Term> apply(Inputs inputs);

    /** The lowering to use instead of this one, once the model's constants are known. */
    default Lowering withWeights(Weights weights) {
        return this;
    }

    /**
     * A lowering that is replaced, once the model's constants are known, by what {@code maker} makes of them, if
     * anything.
     */
    default Lowering orWithWeights(Function<Weights, Optional<Lowering>> maker) {
        Lowering plain = this;
        return new Lowering() {
            @Override
            public List<Term> apply(Inputs inputs) {
                return plain.apply(inputs);
            }

            @Override
            public Lowering withWeights(Weights weights) {
                return maker.apply(weights).orElse(plain);
            }
        };
    }

    /** A lowering for an operator with a single output. */
    static Lowering of(Function<Inputs, Term> output) {
        return inputs -> List.of(output.apply(inputs));
    }
}
