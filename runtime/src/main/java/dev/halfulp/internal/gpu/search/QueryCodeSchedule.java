package dev.halfulp.internal.gpu.search;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.prefilter.QueryCoding;
import dev.halfulp.internal.spi.Codes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a {@link QueryCoding} on the device. On the host, coding each query for each
 * segment's centre would take longer than the whole search. A work-group takes one query and one centre.
 *
 * <p>For each centre it stores a {@link #HEADER} for each place, then the first word of each place's bytes, the second, and so on.
 * Places beyond the queries repeat the last one. Its pointers are the queries, the centres and that result. Its words are the
 * stride, the queries and the places.
 */
public record QueryCodeSchedule(boolean distances) {
    /** The words of a query's upper weights and then its lower ones, padded to whole accesses. */
    static final int HEADER = 12;

    private static final int THREADS = 64;

    /** The four elements of the query and of the centre that make one word of codes, as f64s. */
    private record Elements(Node word, List<Node> q, List<Node> c) {}

    /** The words that are stored for one centre. */
    static int words(int stride, int places) {
        return (HEADER + stride / Integer.BYTES) * places;
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, THREADS, 3, 3);
        Node stride = code.word(0, Type.I32);
        Node places = code.word(2, Type.I32);
        Node group = code.query(Statement.Builtin.GROUP);
        Node centre = code.compute(group.div(places));
        Node place = code.compute(group.sub(centre.mul(places)));
        Node query = code.compute(place.apply(Op.MIN, code.word(1, Type.I32).sub(1)));
        Node origin = code.compute(stride.shiftRight(2).add(HEADER).mul(places).mul(centre));
        Consumer<Consumer<Elements>> eachWord = action -> {
            Variable word = code.variable(code.query(Statement.Builtin.THREAD));
            code.rolledLoop(
                    word,
                    stride.shiftRight(2),
                    integer(THREADS),
                    () -> action.accept(new Elements(
                            word,
                            widened(code, 0, query.mul(stride).add(word.mul(Integer.BYTES))),
                            widened(code, 1, centre.mul(stride).add(word.mul(Integer.BYTES))))));
        };

        List<Variable> sums = code.zeros(Type.F64, 3);
        Variable qq = sums.get(0);
        Variable cq = sums.get(1);
        Variable cc = sums.get(2);
        eachWord.accept(elements -> {
            addProducts(code, qq, elements.q(), elements.q());
            addProducts(code, cq, elements.c(), elements.q());
            addProducts(code, cc, elements.c(), elements.c());
        });
        acrossGroup(code, sums, Node::add);
        var coding = new QueryCoding(distances);
        Node a = code.compute(coding.projection(cq, cc));

        Variable largest = code.variable(a.like(0));
        eachWord.accept(elements -> p(code, elements, a).forEach(each -> code.set(largest, largest.max(each.abs()))));
        acrossGroup(code, List.of(largest), Node::max);
        Node step = code.compute(QueryCoding.step(largest, a.like(Codes.LEVELS)));
        Node perStep = code.compute(a.like(1).div(step));

        Variable pp = code.variable(a.like(0));
        Variable ee = code.variable(a.like(0));
        Region result = Region.global(2, Type.I32);
        eachWord.accept(elements -> {
            List<Node> p = p(code, elements, a);
            var errors = new ArrayList<Node>();
            Node bytes = integer(0);
            for (int k = 0; k < p.size(); k++) {
                QueryCoding.Rounded rounded = QueryCoding.round(p.get(k), step, perStep);
                List<Node> both = code.compute(List.of(rounded.integer(), rounded.error()));
                bytes = bytes.or(both.getFirst().and(0xff).shiftLeft(k * Byte.SIZE));
                errors.add(both.getLast());
            }
            code.store(
                    result, origin.add(elements.word().add(HEADER).mul(places)).add(place), List.of(bytes));
            addProducts(code, pp, p, p);
            addProducts(code, ee, errors, errors);
        });
        acrossGroup(code, List.of(pp, ee), Node::add);

        code.when(code.query(Statement.Builtin.THREAD).isEqual(0), () -> {
            List<Node> weights = code.compute(coding.weights(new QueryCoding.Sums(qq, cq, cc, pp, ee), a, step));
            code.store(
                    result,
                    origin.add(place.mul(HEADER)),
                    Stream.concat(weights.stream().map(Node::bits), Stream.generate(() -> integer(0)))
                            .limit(HEADER)
                            .toList());
        });
        return code.build("halfulp_code_queries");
    }

    private List<Node> p(ProgramBuilder code, Elements elements, Node a) {
        return code.compute(IntStream.range(0, Integer.BYTES)
                .mapToObj(k -> new QueryCoding(distances)
                        .residual(elements.q().get(k), elements.c().get(k), a))
                .toList());
    }

    private static List<Node> widened(ProgramBuilder code, int pointer, Node index) {
        return code.compute(code.load(Region.global(pointer, Type.F32), index, Integer.BYTES).stream()
                .map(value -> value.convert(Type.F64))
                .toList());
    }

    private static void addProducts(ProgramBuilder code, Variable sum, List<Node> left, List<Node> right) {
        for (int k = 0; k < left.size(); k++) {
            code.set(sum, left.get(k).fma(right.get(k), sum));
        }
    }

    /**
     * A butterfly reduction over the work-group. Every thread ends with the same bits, since partners combine the same
     * two values.
     */
    private static void acrossGroup(ProgramBuilder code, List<Variable> values, BinaryOperator<Node> join) {
        for (int distance = 1; distance < THREADS; distance *= 2) {
            List<Variable> others = code.fromPartner(values, distance);
            for (int k = 0; k < values.size(); k++) {
                code.set(values.get(k), join.apply(values.get(k), others.get(k)));
            }
        }
    }
}
