package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One factor of a product inside a program. Lines past its edge repeat the last one, and terms past its depth are zero, which
 * changes no sum.
 *
 * @param lines its rows if it is the left factor, and its columns otherwise
 * @param start the position of a line's first term, as an i64
 * @param termStride the distance between terms, unless they are neighbours
 */
public record FactorReader(
        ProgramBuilder code,
        Region region,
        Layout layout,
        Node lines,
        Node depth,
        UnaryOperator<Node> start,
        Node termStride) {
    /** The neighbouring elements that are read together. */
    static final int RUN = 4;

    /** How many {@link #words} there are. */
    static final int WORDS = 6;

    /**
     * How a factor lies in memory.
     *
     * @param alongDepth whether a line's terms are neighbours; otherwise the lines are
     * @param packed whether each run of neighbours is whole, and aligned to its size
     */
    public record Layout(boolean alongDepth, boolean packed) {
        static Layout of(Factors.Factor factor, int lines, int depth) {
            boolean along = factor.depthStride() == 1;
            long sizes = (along ? depth | factor.outerStride() : lines | factor.depthStride())
                    | factor.offset()
                    | factor.batchStride()
                    | factor.groupStride();
            return new Layout(along, sizes % RUN == 0);
        }

        /** The terms of a line that one load can read. */
        int termsOfLoad() {
            return alongDepth && packed ? RUN : 1;
        }
    }

    /** The words of a launch that describe a factor. */
    static LongStream words(Factors.Factor factor) {
        return LongStream.of(
                factor.offset(),
                factor.outerStride(),
                factor.depthStride(),
                factor.batchStride(),
                factor.groupSize(),
                factor.groupStride());
    }

    /** Reads one matrix of a batch. The factor's {@link #words} start at the launch's word {@code first}. */
    static FactorReader of(
            ProgramBuilder code, Region region, Layout layout, Node lines, Node depth, Node batch, int first) {
        Node groupSize = code.word(first + 4, Type.I32);
        Node ofGroups = code.compute(batch.div(groupSize));
        Node origin = code.compute(code.word(first, Type.I64)
                .add(batch.sub(ofGroups.mul(groupSize)).convert(Type.I64).mul(code.word(first + 3, Type.I64)))
                .add(ofGroups.convert(Type.I64).mul(code.word(first + 5, Type.I64))));
        Node stride = layout.alongDepth() ? code.word(first + 1, Type.I64) : origin.like(1);
        return new FactorReader(
                code,
                region,
                layout,
                lines,
                depth,
                line -> origin.add(line.convert(Type.I64).mul(stride)),
                code.word(first + 2, Type.I64));
    }

    /** Where a line starts. */
    public Node line(Node index) {
        return code.compute(start.apply(code.compute(index.apply(Op.MIN, lines.sub(1)))));
    }

    /**
     * The offsets that {@link #read} needs for the runs at a line: the line's start, or the start of each line of a run
     * that cannot be read in one access.
     */
    List<Node> runsAt(Node index) {
        if (layout.alongDepth()) {
            return List.of(line(index));
        }
        return layout.packed()
                ? List.of(line(index.apply(Op.MIN, lines.sub(RUN))))
                : IntStream.range(0, RUN).mapToObj(k -> line(index.add(k))).toList();
    }

    /**
     * Reads a run, in its storage type, from the term {@code first + offset}. A constant offset becomes part of an address.
     *
     * @param exists whether the run is known to lie within the depth
     */
    void read(List<Node> starts, Node first, int offset, boolean exists, List<Variable> run) {
        if (layout.packed()) {
            guarded(starts.getFirst(), first, offset, exists, run);
            return;
        }
        for (int k = 0; k < RUN; k++) {
            guarded(
                    starts.get(layout.alongDepth() ? 0 : k),
                    first,
                    layout.alongDepth() ? offset + k : offset,
                    exists,
                    run.subList(k, k + 1));
        }
    }

    /** Reads a run of one line's terms, from the term {@code first + offset}, however they lie. */
    List<Variable> readTerms(Node line, Node first, int offset) {
        List<Variable> run = code.zeros(region.type(), RUN);
        int together = layout.termsOfLoad();
        for (int k = 0; k < RUN; k += together) {
            guarded(line, first, offset + k, false, run.subList(k, k + together));
        }
        return run;
    }

    private void guarded(Node line, Node first, int offset, boolean exists, List<Variable> targets) {
        Runnable read = () -> {
            List<Variable> values = load(line, first, offset, targets.size());
            IntStream.range(0, targets.size()).forEach(k -> code.set(targets.get(k), values.get(k)));
        };
        if (exists) {
            read.run();
        } else {
            targets.forEach(target -> code.set(target, target.like(0)));
            code.when(first.isLess(depth.sub(offset)), read);
        }
    }

    /** Reads neighbours from a term that exists. */
    public List<Variable> load(Node line, Node first, int offset, int count) {
        Node term = first.convert(Type.I64);
        return code.load(
                region,
                layout.alongDepth()
                        ? line.add(term).add(offset)
                        : line.add(term.mul(termStride)).add(termStride.mul(offset)),
                count);
    }
}
