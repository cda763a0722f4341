package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Order;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A scope in which a body is traced once for many trips. Placeholders stand for what differs between those, and can decide no shape. */
class AnyTrip extends Scope {
    /** The slot of a placeholder that no run is given. */
    private static final int NO_SLOT = -1;

    private final Set<Term> placeholders = new HashSet<>();

    /** Thrown when one graph cannot serve all trips. */
    static final class TripsDiffer extends RuntimeException {
        private static final long serialVersionUID = 1;

        TripsDiffer() {
            super(null, null, false, false);
        }
    }

    AnyTrip(Scope outer) {
        super(outer);
    }

    /**
     * Runs a tracing, and gives nothing unless one graph serves all trips. It traces even code that no trip reaches, so
     * its errors are dropped: a real one is thrown again when the trips are taken in turn.
     */
    static <T> Optional<T> attempt(Supplier<T> tracing) {
        try {
            return Optional.of(tracing.get());
        } catch (TripsDiffer | IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    static void require(boolean holds) {
        if (!holds) {
            throw new TripsDiffer();
        }
    }

    final Term placeholder(DataType type, long... shape) {
        return input(NO_SLOT, type, shape);
    }

    final Term input(int slot, DataType type, long[] shape) {
        Term placeholder = Term.input(slot, type, shape);
        placeholders.add(placeholder);
        return placeholder;
    }

    final boolean dependsOnTrip(Term term) {
        return term.varies && allOf(List.of(term)).anyMatch(placeholders::contains);
    }

    /** Some terms and all that they are made of. */
    static Stream<Term> allOf(List<Term> roots) {
        var order = new Order(roots);
        return IntStream.range(0, order.size()).mapToObj(order::get);
    }

    @Override
    public final HostTensor now(Term term) {
        require(!dependsOnTrip(term));
        return super.now(term);
    }
}
