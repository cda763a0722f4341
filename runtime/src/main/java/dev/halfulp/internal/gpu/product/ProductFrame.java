package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.map.KernelLaunch;
import dev.halfulp.internal.gpu.map.KernelOperands;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * What the programs of all contractions share: their arguments, a work-group's place in the batch, and the epilogue.
 *
 * <p>The arrays are the epilogue's, with the left factor in place of the sums, and then the right factor. The words are the
 * epilogue's; the rows, depth and columns; the launch's first work-group; and then the program's own.
 */
final class ProductFrame implements TiledProduct.Sink {
    private static final int WORDS = 4;

    final ProgramBuilder code;
    final Node rows;
    final Node depth;
    final Node columns;

    /** The work-group's product, and its number among those of that product. */
    final Node batch;

    final Node index;

    /** The index of the first word that belongs to the program and not to this frame. */
    final int ownWord;

    private final Contraction contraction;
    private final Variant variant;
    private final KernelOperands operands;

    ProductFrame(Contraction contraction, Variant variant, Dialect dialect, GroupShape shape, int ownWords) {
        this.contraction = contraction;
        this.variant = variant;
        operands = new KernelOperands(contraction.epilogue(), variant, dialect, shape.threads(), WORDS + ownWords);
        code = operands.code;
        int word = KernelOperands.wordCount(contraction.epilogue());
        ownWord = word + WORDS;
        rows = code.word(word, Type.I32);
        depth = code.word(word + 1, Type.I32);
        columns = code.word(word + 2, Type.I32);
        Node perBatch = code.compute(code.ceilDiv(rows, shape.rows()).mul(code.ceilDiv(columns, shape.columns())));
        Node group = code.compute(code.query(Statement.Builtin.GROUP).add(code.word(word + 3, Type.I32)));
        batch = code.compute(group.div(perBatch));
        index = code.compute(group.sub(batch.mul(perBatch)));
    }

    static KernelLaunch launch(Contraction contraction, Factors factors, Arguments epilogue, Dialect dialect) {
        var launch = new KernelLaunch(
                contraction.epilogue(),
                epilogue.withArray(contraction.input(), factors.left().memory(), 0),
                0,
                0,
                dialect);
        launch.addArray(factors.right().memory());
        return launch;
    }

    static Variant variant(KernelLaunch launch, Factors factors) {
        Variant ofEpilogue = launch.variant();
        return new Variant(ofEpilogue.aligned() && factors.columns() % FactorReader.RUN == 0, ofEpilogue.pointers());
    }

    /** The words that follow the epilogue's. */
    static long[] words(Factors factors, long firstGroup, LongStream own) {
        return LongStream.concat(LongStream.of(factors.rows(), factors.depth(), factors.columns(), firstGroup), own)
                .toArray();
    }

    Region factor(boolean isLeft, Type type) {
        List<Integer> pointers = variant.pointers();
        return Region.global(isLeft ? pointers.get(contraction.input()) : pointers.getLast(), type);
    }

    /** Runs the epilogue. */
    @Override
    public void accept(Node row, Node column, List<Node> sums) {
        int pack = variant.aligned() ? Math.min(KernelOperands.pack(contraction.epilogue()), sums.size()) : 1;
        for (int k = 0; k < sums.size(); k += pack) {
            Node at = code.compute(column.add(k));
            List<Node> some = sums.subList(k, k + pack);
            code.when(row.isLess(rows).and(at.isLess(columns)), () -> {
                Node line = code.compute(batch.mul(rows).add(row));
                Node element = code.compute(
                        line.convert(Type.I64).mul(columns.convert(Type.I64)).add(at.convert(Type.I64)));
                operands.store(
                        element,
                        operands.evaluate(operands.load(
                                new KernelOperands.Position(element, line, at),
                                pack,
                                Map.of(contraction.input(), some))));
            });
        }
    }
}
