package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.max;
import static dev.halfulp.internal.tensor.graph.Arithmetic.min;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.Batching;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Traces the body of a loop whose trips are independent, and gives its results for all trips. Where trips take
 * different branches of an {@code If}, each computes both and selects one. Where they take slices of different lengths,
 * as an embedding bag does, those are carried as {@link Segments} up to the reduction that gives them one shape again.
 */
final class AllTrips extends AnyTrip {
    /** The i64 number of the trip. */
    final Term trip;

    private final int count;

    /** For each placeholder, its values in all trips. */
    private final Map<Term, Term> values = new HashMap<>();

    /** The placeholders that stand for slices whose length differs between the trips. */
    private final Map<Term, Segments> ragged = new HashMap<>();

    AllTrips(Scope outer, int count) {
        super(outer);
        this.count = count;
        trip = oneOf(numbers(count));
    }

    static Term numbers(int count) {
        return Term.known(
                HostTensor.vector(DataType.INT64, LongStream.range(0, count).toArray()));
    }

    /** A placeholder for the current trip's slice of a term whose first axis counts the trips. */
    private Term oneOf(Term all) {
        Term own = placeholder(all.type, Shapes.splice(all.shape, 0, 1));
        values.put(own, all);
        return own;
    }

    private Term oneOf(Segments segments) {
        Term own = placeholder(segments.rows().type, Shapes.with(segments.rows().shape, 0, 1));
        ragged.put(own, segments);
        return own;
    }

    /** What some terms are in each trip, along a new first axis. */
    List<Term> stacked(List<Term> terms) {
        require(allOf(terms).noneMatch(term -> ragged.containsKey(term) || term.isSequence()));
        return Batching.over(terms, values, count);
    }

    private Term stacked(Term term) {
        return stacked(List.of(term)).getFirst();
    }

    @Override
    public List<Term> apply(Node node, Lowering lowering, Inputs in) {
        if (node.operator.equals("If")) {
            require(!ragged.containsKey(in.get(0)));
            return dependsOnTrip(in.get(0)) ? bothBranches(in) : lowering.apply(in);
        } else if (in.reads().anyMatch(ragged::containsKey)) {
            return List.of(ofSegments(node, lowering, in));
        } else if (node.operator.equals("Slice")
                && in.has(2)
                && (dependsOnTrip(in.get(1)) || dependsOnTrip(in.get(2)))) {
            return List.of(slice(in));
        }
        return lowering.apply(in);
    }

    /**
     * Computes both branches of an {@code If}, and selects. A branch that checks its operands is refused, since it
     * could fail a trip that does not take it.
     */
    private List<Term> bothBranches(Inputs in) {
        Term condition = Moves.reshape(Loop.requireCondition(in.get(0)));
        List<Term> yes = in.body("then_branch").trace(List.of(), this);
        List<Term> no = in.body("else_branch").trace(List.of(), this);
        var results = new ArrayList<Term>();
        for (int k = 0; k < yes.size(); k++) {
            results.add(either(condition, Sequences.requireTensor(yes.get(k)), Sequences.requireTensor(no.get(k))));
        }
        Set<Term> earlier = allOf(in.reads().toList()).collect(Collectors.toSet());
        require(allOf(results)
                .noneMatch(term -> term.definition instanceof Definition.Elementwise operation
                        && operation.check() != null
                        && !earlier.contains(term)));
        return results;
    }

    private Term either(Term condition, Term yes, Term no) {
        Segments first = ragged.get(yes);
        Segments second = ragged.get(no);
        if (first == null && second == null) {
            require(Arrays.equals(yes.shape, no.shape));
            return Arithmetic.where(condition, yes, no);
        }
        require(first != null && second != null && first.rows().equals(second.rows()));
        Term holds = stacked(condition);
        return oneOf(new Segments(
                first.rows(),
                Arithmetic.where(holds, first.starts(), second.starts()),
                Arithmetic.where(holds, first.lengths(), second.lengths()),
                List.of(condition, yes, no)));
    }

    private Term slice(Inputs in) {
        Term x = in.get(0);
        require(!in.has(4) || Arrays.equals(in.now(4).longs(), new long[] {1}));
        int axis = Shapes.axis(in.has(3) ? in.single(3).longs()[0] : 0, x.rank());
        Term start = bound(in.get(1), x.shape[axis]);
        Term lengths = stacked(max(Arithmetic.sub(bound(in.get(2), x.shape[axis]), start), like(start, 0)));
        long[] distinct = lengths.varies
                ? new long[0]
                : LongStream.of(now(lengths).longs()).distinct().limit(2).toArray();
        if (distinct.length == 1) {
            return Moves.take(x, axis, add(start, numbers((int) distinct[0])));
        }
        require(axis == 0 && !dependsOnTrip(x));
        return oneOf(new Segments(x, stacked(start), lengths, List.of(in.get(1), in.get(2))));
    }

    /** A slice's start or end, counted from the start of the axis and brought within it. */
    private static Term bound(Term given, long size) {
        require(given.type.isInteger());
        Term x = Arithmetic.cast(Moves.reshape(given), DataType.INT64);
        Term last = like(x, (double) size);
        return min(max(Arithmetic.where(Arithmetic.less(x, like(x, 0)), add(x, last), x), like(x, 0)), last);
    }

    /**
     * Traces an operator on ragged slices. One that works row by row is applied to the whole tensor that they are cut
     * from.
     */
    private Term ofSegments(Node node, Lowering lowering, Inputs in) {
        require(node.domain.isEmpty() && in.has(0) && !in.get(0).isSequence());
        Segments first = ragged.get(in.get(0));
        Segments second = in.has(1) ? ragged.get(in.get(1)) : null;
        return switch (node.operator) {
            case "Identity" -> in.get(0);
            case "ReduceSum", "ReduceMean", "ReduceMax" -> {
                require(second == null
                        && Arrays.equals(in.integers(node.find("axes"), 1).orElse(null), new long[] {0}));
                Term own = oneOf(first.reduce(node.operator, this));
                yield node.flag("keepdims", true) ? Moves.reshape(own, Shapes.splice(own.shape, 0, 0, 1)) : own;
            }
            case "Gather" -> {
                require(first == null && !dependsOnTrip(in.get(0)) && node.integer("axis", 0) == 0);
                yield oneOf(second.of(Moves.gather(in.get(0), 0, second.rows())));
            }
            case "Unsqueeze" -> {
                require(second == null
                        && in.integers(node.find("axes"), 1).stream()
                                .flatMapToLong(LongStream::of)
                                .allMatch(axis -> axis > 0));
                yield oneOf(first.of(lowering.apply(in.with(Arrays.asList(first.rows(), in.orNull(1))))
                        .getFirst()));
            }
            case "Mul" -> {
                require(first != null && second != null && first.isCutLike(second));
                yield oneOf(first.of(Arithmetic.mul(first.rows(), second.rows())));
            }
            default -> throw new TripsDiffer();
        };
    }
}
