package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import java.util.stream.LongStream;

/**
 * The program of a product of two {@link CodedMatrix} factors. Its own words are those of a strip, and the distance between the
 * matrices of either factor.
 */
record IntegerProgram(Variant variant, WaveTile tile) implements ProductProgram {
    @Override
    public GroupShape shape() {
        return tile.shape();
    }

    @Override
    public LongStream words(Contraction contraction, Factors factors) {
        return LongStream.of(
                CodedMatrix.of(contraction.left()).stripWords(factors.depth()),
                factors.left().batchStride(),
                factors.right().batchStride());
    }

    @Override
    public Program program(Contraction contraction, Dialect dialect) {
        var frame = new ProductFrame(contraction, variant, dialect, shape(), 3);
        ProgramBuilder code = frame.code;
        Node batch = frame.batch.convert(Type.I64);
        var corner = TileCorner.of(code, shape(), frame.rows, frame.columns, frame.index);
        var left = new IntegerProduct.Operand(
                frame.factor(true, Type.I32),
                code.compute(batch.mul(code.word(frame.ownWord + 1, Type.I64))),
                frame.rows,
                corner.row());
        var right = new IntegerProduct.Operand(
                frame.factor(false, Type.I32),
                code.compute(batch.mul(code.word(frame.ownWord + 2, Type.I64))),
                frame.columns,
                corner.column());
        new IntegerProduct(code, contraction, tile, left, right, frame.depth, code.word(frame.ownWord, Type.I64))
                .emit(frame);
        return code.build("halfulp_product");
    }
}
