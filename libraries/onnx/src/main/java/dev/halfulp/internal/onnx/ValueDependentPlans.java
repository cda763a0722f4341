package dev.halfulp.internal.onnx;

import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.plan.Plan;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Runs graphs whose structure depends on the values of their inputs, as an {@code If} does on its condition. Each such
 * value that tracing asks for is an <em>answer</em>. The plan that computes each answer is cached, and so is the plan
 * of the outputs for each series of answers, so a run that decides as an earlier one did is not traced again.
 */
final class ValueDependentPlans {
    private static final int KEPT_PLANS = 512;

    /** Only short integer or boolean answers, and short series of them, are cached. Others seldom come twice. */
    private static final int LONGEST_ANSWER = 32;

    private static final int MOST_ANSWERS = 128;

    /** The plan of the next value that decides something, or else that of the outputs. */
    private record Step(Plan plan, boolean isLast) {}

    /** By the key of the inputs' shapes, followed by the answers so far. */
    private final BoundedCache<List<Object>, Step> steps = new BoundedCache<>(KEPT_PLANS);

    private final Function<List<Term>, Plan> planner;

    ValueDependentPlans(Function<List<Term>, Plan> planner) {
        this.planner = planner;
    }

    /** Runs the cached plans, or else calls {@code tracer} with a function that computes the answers that it needs. */
    List<HostTensor> run(Object key, List<HostTensor> inputs, Function<Function<Term, HostTensor>, List<Term>> tracer) {
        var path = new ArrayList<>(List.of(key));
        for (Optional<Step> step = steps.find(path); step.isPresent(); step = steps.find(path)) {
            List<HostTensor> results = step.get().plan.run(inputs);
            if (step.get().isLast) {
                return results;
            }
            path.add(LongBuffer.wrap(results.getFirst().longs()));
        }
        var trail = new Trail(key, inputs);
        return trail.plan(tracer.apply(trail::answer), true).run(inputs);
    }

    /** The answers of one tracing. */
    private final class Trail {
        private final List<Object> path = new ArrayList<>();
        private final List<HostTensor> inputs;
        private boolean isKept = true;

        Trail(Object key, List<HostTensor> inputs) {
            path.add(key);
            this.inputs = inputs;
        }

        HostTensor answer(Term term) {
            isKept &= path.size() <= MOST_ANSWERS
                    && term.length <= LONGEST_ANSWER
                    && (term.type.isInteger() || term.type == DataType.BOOL);
            Plan plan = plan(List.of(term), false);
            boolean wasKept = isKept;
            // If the plan throws and tracing goes on, the series of answers is incomplete, and nothing more may be
            // cached.
            isKept = false;
            HostTensor value = plan.run(inputs).getFirst();
            isKept = wasKept;
            if (isKept) {
                path.add(LongBuffer.wrap(value.longs()));
            }
            return value;
        }

        Plan plan(List<Term> terms, boolean isLast) {
            return isKept
                    ? steps.get(List.copyOf(path), _ -> new Step(planner.apply(terms), isLast)).plan
                    : planner.apply(terms);
        }
    }

    void clear() {
        steps.clear();
    }
}
