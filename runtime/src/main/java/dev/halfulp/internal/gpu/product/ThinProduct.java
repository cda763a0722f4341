package dev.halfulp.internal.gpu.product;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A product of which one factor has few lines, so that the time goes to reading the other. A thread takes one line of that
 * other and one block of its terms, since blocks are the only part of the order that can run in parallel.
 *
 * @param few the lines of the thin factor that a thread takes
 * @param slices the blocks that a work-group takes at once
 */
public record ThinProduct(int few, int slices) {
    /** The most lines of a thin factor. */
    static final int MAX_FEW = 8;

    static final int THREADS = 128;

    /** The terms that a thread loads before it uses the first, to hide their latency. */
    private static final int AHEAD = 32;

    /** Takes one sum, which may lie outside the result. */
    interface Sink {
        void accept(Node ofFew, Node ofMany, Node sum);
    }

    static ThinProduct of(int few, int depth) {
        int blocks = Math.min(Math.ceilDiv(depth, Contraction.BLOCK), 8);
        return new ThinProduct(Integer.highestOneBit(2 * few - 1), Integer.highestOneBit(2 * blocks - 1));
    }

    /** The lines of the other factor that a work-group takes. */
    int width() {
        return THREADS / slices;
    }

    void emit(FactorReader thin, FactorReader wide, Node group, Sink sink) {
        ProgramBuilder code = thin.code();
        Type type = thin.region().type().arithmetic();
        Node thread = code.query(Statement.Builtin.THREAD);
        Node within = code.compute(thread.and(width() - 1));
        Node slice = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(width())));
        Node line = code.compute(group.mul(width()).add(within));
        Node start = wide.line(line);
        List<Node> starts =
                IntStream.range(0, few).mapToObj(k -> thin.line(integer(k))).toList();
        Region shared = code.region(Region.Space.SHARED, type, few * THREADS);
        List<Variable> totals = code.zeros(type, few);
        // With more loads under way, ptxas spills.
        int ahead = few > (thin.layout().termsOfLoad() > 1 ? 2 : 1) ? AHEAD / 2 : AHEAD;
        code.rolledLoop(code.ceilDiv(thin.depth(), slices * Contraction.BLOCK), round -> {
            List<Variable> chains = code.zeros(type, few);
            Variable term = code.variable(round.mul(slices).add(slice).mul(Contraction.BLOCK));
            Node end = code.compute(term.add(Contraction.BLOCK).apply(Op.MIN, thin.depth()));
            for (int count : new int[] {ahead, 1}) {
                code.rolledLoop(term, code.compute(end.sub(count - 1)), integer(count), () -> {
                    List<Node> b = terms(wide, start, term, count);
                    for (int i = 0; i < few; i++) {
                        List<Node> a = terms(thin, starts.get(i), term, count);
                        for (int k = 0; k < count; k++) {
                            code.set(chains.get(i), a.get(k).fma(b.get(k), chains.get(i)));
                        }
                    }
                });
            }
            IntStream.range(0, few).forEach(i -> code.store(shared, thread.add(i * THREADS), List.of(chains.get(i))));
            code.barrier();
            for (int k = 0; k < few * slices; k++) {
                Variable total = totals.get(k / slices);
                code.set(
                        total,
                        total.add(code.load(shared, within.add(k * width()), 1).getFirst()));
            }
            code.barrier();
        });
        // Every slice has every total, so they share out the epilogue.
        Variable own = code.variable(slice);
        code.rolledLoop(own, integer(few), integer(slices), () -> {
            Node sum = totals.getFirst();
            for (int i = 1; i < few; i++) {
                sum = own.isEqual(i).select(totals.get(i), sum);
            }
            sink.accept(own, line, code.compute(sum));
        });
    }

    private static List<Node> terms(FactorReader factor, Node start, Node first, int count) {
        int together = Math.min(count, factor.layout().termsOfLoad());
        var values = new ArrayList<Node>();
        for (int k = 0; k < count; k += together) {
            factor.load(start, first, k, together)
                    .forEach(value -> values.add(value.convert(value.type().arithmetic())));
        }
        return factor.code().compute(values);
    }
}
