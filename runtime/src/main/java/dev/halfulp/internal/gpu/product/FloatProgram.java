package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.map.BlockTree;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The program of a product of floats, which reads its factors where they lie.
 *
 * @param tile null if the product is thin
 * @param thin null if it is tiled
 * @param fewColumns whether the thin factor is the right one
 * @param levels the bits in the number of blocks of a sum in the 64-lane order
 */
record FloatProgram(
        Variant variant,
        GroupTile tile,
        ThinProduct thin,
        boolean fewColumns,
        FactorReader.Layout left,
        FactorReader.Layout right,
        int levels)
        implements ProductProgram {
    static FloatProgram of(Contraction contraction, Factors factors, Variant variant, Dialect dialect) {
        var left = FactorReader.Layout.of(factors.left(), factors.rows(), factors.depth());
        var right = FactorReader.Layout.of(factors.right(), factors.columns(), factors.depth());
        Type type = contraction.left();
        int few = Math.min(factors.rows(), factors.columns());
        if (contraction.order() == Contraction.Order.LANES) {
            GroupTile tile = GroupTile.ofLanes(type, dialect, factors.depth());
            return new FloatProgram(variant, tile, null, false, left, right, BlockTree.levels(factors.depth()));
        } else if (few <= ThinProduct.MAX_FEW) {
            return new FloatProgram(
                    variant, null, ThinProduct.of(few, factors.depth()), few < factors.rows(), left, right, 0);
        }
        return new FloatProgram(variant, GroupTile.ofChains(type, dialect, factors), null, false, left, right, 0);
    }

    @Override
    public GroupShape shape() {
        if (tile != null) {
            return tile.shape();
        }
        return fewColumns
                ? new GroupShape(ThinProduct.THREADS, thin.width(), thin.few())
                : new GroupShape(ThinProduct.THREADS, thin.few(), thin.width());
    }

    @Override
    public LongStream words(Contraction contraction, Factors factors) {
        return LongStream.concat(FactorReader.words(factors.left()), FactorReader.words(factors.right()));
    }

    @Override
    public Program program(Contraction contraction, Dialect dialect) {
        var frame = new ProductFrame(contraction, variant, dialect, shape(), 2 * FactorReader.WORDS);
        Type type = contraction.left();
        var ofRows = FactorReader.of(
                frame.code, frame.factor(true, type), left, frame.rows, frame.depth, frame.batch, frame.ownWord);
        var ofColumns = FactorReader.of(
                frame.code,
                frame.factor(false, type),
                right,
                frame.columns,
                frame.depth,
                frame.batch,
                frame.ownWord + FactorReader.WORDS);
        if (thin != null && fewColumns) {
            thin.emit(ofColumns, ofRows, frame.index, (column, row, sum) -> frame.accept(row, column, List.of(sum)));
        } else if (thin != null) {
            thin.emit(ofRows, ofColumns, frame.index, (row, column, sum) -> frame.accept(row, column, List.of(sum)));
        } else if (contraction.order() == Contraction.Order.LANES) {
            new TiledProduct(tile, ofRows, ofColumns, frame.index, false).inLanes(levels, frame);
        } else {
            new TiledProduct(tile, ofRows, ofColumns, frame.index, false).inChains(frame);
        }
        return frame.code.build("halfulp_product");
    }
}
