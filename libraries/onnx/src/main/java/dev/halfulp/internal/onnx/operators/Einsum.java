package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;

import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Einsum, as matrix products of its operands from left to right. */
final class Einsum {
    private static final Pattern TERM = Pattern.compile("[a-zA-Z]*+(\\.\\.\\.)?[a-zA-Z]*+");
    private static final String ELLIPSIS = "...";

    /** A term with a label for each axis: a letter, or for the axes of an ellipsis a negative number that ends at -1. */
    private record Labelled(Term term, List<Integer> labels) {
        long size(int label) {
            return labels.contains(label) ? term.shape[labels.indexOf(label)] : 1;
        }

        long[] sizes(List<Integer> some) {
            return some.stream().mapToLong(this::size).toArray();
        }

        /** With its axes in some order, and one of size 1 for each label that it lacks. */
        Term arranged(List<Integer> order) {
            int[] axes = order.stream()
                    .filter(labels::contains)
                    .mapToInt(labels::indexOf)
                    .toArray();
            return Moves.reshape(Moves.transpose(term, axes), sizes(order));
        }

        List<Integer> labelsThat(Predicate<Integer> test) {
            return labels.stream().filter(test).toList();
        }
    }

    private Einsum() {}

    static void addTo(Operators table) {
        table.add("Einsum", 1, Integer.MAX_VALUE, node -> {
            String equation = String.join("", node.tensor("equation").strings()).replace(" ", "");
            List<String> sides = List.of(equation.split("->", -1));
            List<String> operands = List.of(sides.getFirst().split(",", -1));
            if (sides.size() > 2
                    || operands.size() != node.inputs.size()
                    || !Stream.concat(operands.stream(), sides.stream().skip(1)).allMatch(TERM.asMatchPredicate())) {
                throw new IllegalArgumentException(
                        "'" + equation + "' is not an equation for " + node.inputs.size() + " inputs");
            }
            String result = sides.size() == 2 ? sides.getLast() : implicitResult(equation);
            return Lowering.of(in -> evaluate(operands, result, in.all()));
        });
    }

    /** The letters that occur once, in alphabetical order. */
    private static String implicitResult(String equation) {
        return equation.chars()
                .distinct()
                .filter(letter ->
                        Character.isLetter(letter) && equation.indexOf(letter) == equation.lastIndexOf(letter))
                .sorted()
                .mapToObj(Character::toString)
                .collect(Collectors.joining("", ELLIPSIS, ""));
    }

    private static List<Integer> labels(String letters, int ellipsisAxes) {
        return letters.replace(ELLIPSIS, ".")
                .chars()
                .flatMap(letter -> letter == '.' ? IntStream.range(-ellipsisAxes, 0) : IntStream.of(letter))
                .boxed()
                .toList();
    }

    private static Term evaluate(List<String> operands, String result, List<Term> terms) {
        var factors = new ArrayList<Labelled>();
        var remaining = new HashMap<Integer, Integer>();
        int ellipsisAxes = 0;
        for (int k = 0; k < terms.size(); k++) {
            Term term = terms.get(k);
            terms.getFirst().requireTypeOf(term);
            int unnamed = term.rank() - labels(operands.get(k), 0).size();
            List<Integer> labels = labels(operands.get(k), unnamed);
            if (labels.size() != term.rank()) {
                throw new IllegalArgumentException("'" + operands.get(k) + "' does not fit " + term);
            }
            ellipsisAxes = Math.max(ellipsisAxes, unnamed);
            factors.add(diagonal(cast(term, term.type.arithmetic()), labels));
            factors.getLast().labels.forEach(label -> remaining.merge(label, 1, Integer::sum));
        }
        List<Integer> wanted = labels(result, ellipsisAxes);
        if (!remaining.keySet().containsAll(wanted) || Set.copyOf(wanted).size() < wanted.size()) {
            throw new IllegalArgumentException("its operands cannot give '" + result + "'");
        }
        Predicate<Integer> isNeeded = label -> wanted.contains(label) || remaining.get(label) > 0;
        Labelled product = null;
        for (Labelled factor : factors) {
            factor.labels.forEach(label -> remaining.merge(label, -1, Integer::sum));
            product = product == null
                    ? summed(factor, isNeeded)
                    : multiply(product, summed(factor, isNeeded.or(product.labels::contains)), isNeeded);
        }
        return cast(product.arranged(wanted), terms.getFirst().type);
    }

    /** Makes one axis of those that have the same label. */
    private static Labelled diagonal(Term x, List<Integer> labels) {
        List<Integer> distinct = labels.stream().distinct().toList();
        if (distinct.size() == labels.size()) {
            return new Labelled(x, labels);
        }
        long[] shape = new Labelled(x, labels).sizes(distinct);
        long[] dense = Layout.dense(0, x.shape).strides;
        var strides = new long[shape.length];
        for (int axis = 0; axis < x.rank(); axis++) {
            int own = distinct.indexOf(labels.get(axis));
            if (x.shape[axis] != shape[own]) {
                throw new IllegalArgumentException("the axes of a diagonal of " + x + " differ in size");
            }
            strides[own] += dense[axis];
        }
        return new Labelled(Moves.strided(x, new Layout(0, shape, strides)), distinct);
    }

    private static Labelled summed(Labelled x, Predicate<Integer> isKept) {
        List<Integer> kept = x.labelsThat(isKept);
        List<Integer> dropped = x.labelsThat(isKept.negate());
        if (dropped.isEmpty()) {
            return x;
        }
        Term lines = AxisOperators.mergeFrom(x.arranged(joined(kept, dropped, List.of())), kept.size());
        return new Labelled(Moves.reshape(Reductions.sum(lines, kept.size()), x.sizes(kept)), kept);
    }

    private static Labelled multiply(Labelled a, Labelled b, Predicate<Integer> isNeeded) {
        List<Integer> batch = a.labelsThat(isNeeded.and(b.labels::contains));
        List<Integer> inner = a.labelsThat(isNeeded.negate());
        List<Integer> rows = a.labelsThat(label -> !b.labels.contains(label));
        List<Integer> columns = b.labelsThat(label -> !a.labels.contains(label));
        long[] depth = Shapes.broadcast(a.sizes(inner), b.sizes(inner));
        Term product = Products.multiply(
                matrices(a.arranged(joined(batch, rows, inner)), a.sizes(rows), depth),
                matrices(b.arranged(joined(batch, inner, columns)), depth, b.sizes(columns)));
        return new Labelled(
                Moves.reshape(product, withLast(product.shape, batch.size(), a.sizes(rows), b.sizes(columns))),
                joined(batch, rows, columns));
    }

    /** Broadcasts the last axes to those of rows and of columns, and makes one axis of each. */
    private static Term matrices(Term x, long[] rows, long[] columns) {
        int batchAxes = x.rank() - rows.length - columns.length;
        return Moves.reshape(
                Moves.expand(x, withLast(x.shape, batchAxes, rows, columns)),
                Shapes.splice(x.shape, batchAxes, x.rank(), Shapes.length(rows), Shapes.length(columns)));
    }

    private static long[] withLast(long[] shape, int kept, long[] rows, long[] columns) {
        return Shapes.splice(shape, kept, shape.length, Shapes.splice(columns, 0, 0, rows));
    }

    private static List<Integer> joined(List<Integer> first, List<Integer> second, List<Integer> third) {
        return Stream.of(first, second, third).flatMap(List::stream).toList();
    }
}
