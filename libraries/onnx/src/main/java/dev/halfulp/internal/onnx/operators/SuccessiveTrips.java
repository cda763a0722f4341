package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Takes a loop's trips one after another. A short loop is unrolled into the graph around it. A long one, or one that values steer,
 * runs while that graph is traced: its state is then on the host, and its body has a plan of its own.
 */
final class SuccessiveTrips extends Scope {
    private static final int MOST_UNROLLED = 1 << 10;

    private Loop loop;
    private List<Term> state;
    private final List<List<Term>> slices = new ArrayList<>();
    private long trips;

    /**
     * Whether tracing a trip has needed a computed value. If the state then stayed as terms, each later trip would
     * recompute all earlier ones.
     */
    private boolean hasComputed;

    SuccessiveTrips(Loop loop, Scope outer) {
        super(outer);
        this.loop = loop;
        state = loop.state();
        loop.body().graph().outputs().stream().skip(state.size()).forEach(_ -> slices.add(new ArrayList<>()));
    }

    @Override
    public HostTensor now(Term term) {
        hasComputed |= term.constant().isEmpty();
        return super.now(term);
    }

    List<Term> trace() {
        if (!loop.isConditional() && loop.mostTrips() > MAX_TRIPS) {
            throw tooManyTrips();
        }
        boolean isLong = loop.mostTrips() > MOST_UNROLLED && loop.mostTrips() <= MAX_TRIPS;
        boolean goesOn = true;
        while (goesOn && !isLong && !hasComputed && trips < MOST_UNROLLED) {
            goesOn = take(traceTrip());
        }
        if (goesOn) {
            runTheRest();
        }
        var results = new ArrayList<>(state);
        slices.forEach(parts -> results.add(stack(parts)));
        return results;
    }

    private List<Term> traceTrip() {
        return loop.body().trace(loop.arguments(state, Term.scalar(DataType.INT64, (double) trips)), this);
    }

    /** Ends a trip with its results, and tells whether another follows. */
    private boolean take(List<Term> results) {
        countTrip();
        state = results.subList(0, state.size());
        for (int k = 0; k < slices.size(); k++) {
            slices.get(k).add(Sequences.requireTensor(results.get(state.size() + k)));
        }
        return ++trips < loop.mostTrips() && (!loop.isConditional() || Loop.holds(state.getFirst(), this));
    }

    private void runTheRest() {
        UnaryOperator<Term> ofInputs = term -> term.varies ? computed(term) : term;
        state = state.stream().map(this::computed).toList();
        loop = new Loop(
                loop.body().withCaptured(ofInputs),
                state,
                loop.scanned().stream().map(ofInputs).toList(),
                loop.mostTrips(),
                loop.isConditional());
        Optional<UnaryOperator<List<HostTensor>>> plan = AnyTrip.attempt(this::planOfAnyTrip);
        while (take(plan.map(this::runTrip)
                .orElseGet(() -> traceTrip().stream().map(this::computed).toList()))) {
            // Each trip leaves its state for the next.
        }
    }

    private Term computed(Term term) {
        if (term.isSequence()) {
            return Sequences.map(term, this::computed);
        }
        return term.operands.length == 0 && term.constant().isPresent() ? term : Term.known(now(term));
    }

    /**
     * One plan for every trip. It exists if the state's tensors keep their shapes, and no shape in the body depends on
     * their values.
     */
    private UnaryOperator<List<HostTensor>> planOfAnyTrip() {
        var scope = new AnyTrip(this);
        var inputs = new ArrayList<Term>();
        for (Term part : state) {
            inputs.add(scope.input(inputs.size(), Sequences.requireTensor(part).type, part.shape));
        }
        List<Term> results = loop.body()
                .trace(loop.arguments(inputs, scope.input(inputs.size(), DataType.INT64, new long[0])), scope);
        results.forEach(Sequences::requireTensor);
        for (int k = 0; k < inputs.size(); k++) {
            AnyTrip.require(results.get(k).type == inputs.get(k).type
                    && Arrays.equals(results.get(k).shape, inputs.get(k).shape));
        }
        return compile(results);
    }

    private List<Term> runTrip(UnaryOperator<List<HostTensor>> plan) {
        var tensors = new ArrayList<HostTensor>();
        state.forEach(part -> tensors.add(now(part)));
        tensors.add(new HostTensor(DataType.INT64, new long[0], new long[] {trips}));
        return plan.apply(tensors).stream().map(Term::known).toList();
    }

    /** The slices at the end that are on the host already are joined there, so that they take one upload. */
    private static Term stack(List<Term> parts) {
        Term last = parts.getLast();
        var known = new ArrayList<HostTensor>();
        for (Term part : parts.reversed()) {
            if (part.type != last.type || !Arrays.equals(part.shape, last.shape)) {
                throw new IllegalArgumentException("its trips give both " + part + " and " + last + " for one output");
            }
        }
        parts.reversed().stream()
                .map(Term::constant)
                .takeWhile(Optional::isPresent)
                .forEachOrdered(value -> known.add(value.orElseThrow()));
        Term joined = Term.known(
                known.isEmpty()
                        ? HostTensor.blank(last.type, Shapes.splice(last.shape, 0, 0, 0))
                        : HostTensor.join(Shapes.splice(last.shape, 0, 0, known.size()), 0, known.reversed()));
        List<Term> rest = parts.subList(0, parts.size() - known.size());
        return rest.isEmpty() ? joined : Moves.concat(List.of(Moves.stack(rest, 0), joined), 0);
    }
}
