package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.map.BlockTree;
import dev.halfulp.internal.gpu.map.KernelLaunch;
import dev.halfulp.internal.gpu.map.KernelOperands;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the program of a contraction depends on besides the contraction, and that program.
 *
 * <p>Its arrays are the epilogue's, with the left factor in place of the sums, and then the right factor. Its words are the
 * epilogue's; the rows, depth and columns; the launch's first work-group; and the offset, strides and group size of each factor.
 *
 * @param tile null if the product is thin
 * @param thin null if it is tiled
 * @param fewColumns whether the thin factor is the right one
 * @param levels the bits in the number of blocks of a sum in the 64-lane order
 */
public record ProductProgram(
        Variant variant,
        GroupTile tile,
        ThinProduct thin,
        boolean fewColumns,
        FactorReader.Layout left,
        FactorReader.Layout right,
        int levels) {
    private static final int FIRST_FACTOR_WORD = 4;
    private static final int FACTOR_WORDS = 6;

    /** The program that a device of a dialect runs for some factors. */
    public static Program program(Contraction contraction, Factors factors, Arguments epilogue, Dialect dialect) {
        return of(
                        contraction,
                        factors,
                        launch(contraction, factors, epilogue, dialect).variant(),
                        dialect)
                .program(contraction, dialect);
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

    static ProductProgram of(Contraction contraction, Factors factors, Variant ofEpilogue, Dialect dialect) {
        var variant =
                new Variant(ofEpilogue.aligned() && factors.columns() % FactorReader.RUN == 0, ofEpilogue.pointers());
        var left = FactorReader.Layout.of(factors.left(), factors.rows(), factors.depth());
        var right = FactorReader.Layout.of(factors.right(), factors.columns(), factors.depth());
        Type type = contraction.left();
        int few = Math.min(factors.rows(), factors.columns());
        if (contraction.order() == Contraction.Order.LANES) {
            return new ProductProgram(
                    variant,
                    GroupTile.ofLanes(type, dialect, factors.depth()),
                    null,
                    false,
                    left,
                    right,
                    BlockTree.levels(factors.depth()));
        } else if (few <= ThinProduct.MAX_FEW) {
            return new ProductProgram(
                    variant, null, ThinProduct.of(few, factors.depth()), few < factors.rows(), left, right, 0);
        }
        return new ProductProgram(variant, GroupTile.ofChains(type, dialect, factors), null, false, left, right, 0);
    }

    long groups(Factors factors) {
        return tile != null
                ? tile.groups(factors.batches(), factors.rows(), factors.columns())
                : (long) factors.batches()
                        * Math.ceilDiv(fewColumns ? factors.rows() : factors.columns(), thin.width());
    }

    /** The words that follow the epilogue's. */
    static long[] words(Factors factors, long firstGroup) {
        return LongStream.concat(
                        LongStream.of(factors.rows(), factors.depth(), factors.columns(), firstGroup),
                        Stream.of(factors.left(), factors.right())
                                .flatMapToLong(factor -> LongStream.of(
                                        factor.offset(),
                                        factor.outerStride(),
                                        factor.depthStride(),
                                        factor.batchStride(),
                                        factor.groupSize(),
                                        factor.groupStride())))
                .toArray();
    }

    Program program(Contraction contraction, Dialect dialect) {
        Kernel kernel = contraction.epilogue();
        var operands = new KernelOperands(
                kernel,
                variant,
                dialect,
                tile != null ? tile.threads() : ThinProduct.THREADS,
                FIRST_FACTOR_WORD + 2 * FACTOR_WORDS);
        ProgramBuilder code = operands.code;
        int word = KernelOperands.wordCount(kernel);
        Node rows = code.word(word, Type.I32);
        Node depth = code.word(word + 1, Type.I32);
        Node columns = code.word(word + 2, Type.I32);
        Node perBatch = tile != null
                ? code.compute(code.ceilDiv(rows, tile.rows()).mul(code.ceilDiv(columns, tile.columns())))
                : code.ceilDiv(fewColumns ? rows : columns, thin.width());
        Node group = code.compute(code.query(Statement.Builtin.GROUP).add(code.word(word + 3, Type.I32)));
        Node batch = code.compute(group.div(perBatch));
        Node index = code.compute(group.sub(batch.mul(perBatch)));
        var readers = new ArrayList<FactorReader>();
        for (boolean isLeft : new boolean[] {true, false}) {
            int first = word + FIRST_FACTOR_WORD + readers.size() * FACTOR_WORDS;
            FactorReader.Layout layout = isLeft ? left : right;
            Node groupSize = code.word(first + 4, Type.I32);
            Node ofGroups = code.compute(batch.div(groupSize));
            Node origin = code.compute(code.word(first, Type.I64)
                    .add(batch.sub(ofGroups.mul(groupSize)).convert(Type.I64).mul(code.word(first + 3, Type.I64)))
                    .add(ofGroups.convert(Type.I64).mul(code.word(first + 5, Type.I64))));
            Node stride = layout.alongDepth() ? code.word(first + 1, Type.I64) : origin.like(1);
            int pointer = isLeft
                    ? variant.pointers().get(contraction.input())
                    : variant.pointers().getLast();
            readers.add(new FactorReader(
                    code,
                    Region.global(pointer, contraction.left()),
                    layout,
                    isLeft ? rows : columns,
                    depth,
                    line -> origin.add(line.convert(Type.I64).mul(stride)),
                    code.word(first + 2, Type.I64)));
        }
        TiledProduct.Sink sink = (row, column, sums) -> {
            int pack = variant.aligned() ? Math.min(KernelOperands.pack(kernel), sums.size()) : 1;
            for (int k = 0; k < sums.size(); k += pack) {
                Node at = code.compute(column.add(k));
                List<Node> some = sums.subList(k, k + pack);
                code.when(row.isLess(rows).and(at.isLess(columns)), () -> {
                    Node line = code.compute(batch.mul(rows).add(row));
                    Node element = code.compute(line.convert(Type.I64)
                            .mul(columns.convert(Type.I64))
                            .add(at.convert(Type.I64)));
                    operands.store(
                            element,
                            operands.evaluate(operands.load(
                                    new KernelOperands.Position(element, line, at),
                                    pack,
                                    Map.of(contraction.input(), some))));
                });
            }
        };
        if (thin != null) {
            thin.emit(
                    readers.get(fewColumns ? 1 : 0),
                    readers.get(fewColumns ? 0 : 1),
                    index,
                    (few, many, sum) -> sink.accept(fewColumns ? many : few, fewColumns ? few : many, List.of(sum)));
        } else {
            var product = new TiledProduct(tile, readers.getFirst(), readers.getLast(), index, false);
            if (contraction.order() == Contraction.Order.LANES) {
                product.inLanes(levels, sink);
            } else {
                product.inChains(sink);
            }
        }
        return code.build("halfulp_product");
    }
}
