package dev.halfulp.internal.gpu.product;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import java.util.List;

/** The first row and column of a work-group's tile of the result. */
record TileCorner(Node row, Node column) {
    private static final int RUN = FactorReader.RUN;

    /** Work-groups go down this many tiles before they go across, so that those that run together share lines in the cache. */
    private static final int BAND = 8;

    /** The corner of the tile with an index, in a result of {@code rows} by {@code columns}. */
    static TileCorner of(ProgramBuilder code, GroupShape shape, Node rows, Node columns, Node index) {
        Node perBand = code.compute(code.ceilDiv(columns, shape.columns()).mul(BAND));
        Node band = code.compute(index.div(perBand));
        Node inBand = code.compute(index.sub(band.mul(perBand)));
        Node height = code.compute(
                code.ceilDiv(rows, shape.rows()).sub(band.mul(BAND)).apply(Op.MIN, integer(BAND)));
        Node across = code.compute(inBand.div(height));
        return new TileCorner(
                code.compute(band.mul(BAND).add(inBand.sub(across.mul(height))).mul(shape.rows())),
                code.compute(across.mul(shape.columns())));
    }

    /** Gives a sink all the sums of the tile, which lie row after row in shared memory. */
    void drain(ProgramBuilder code, Region sums, GroupShape shape, TiledProduct.Sink sink) {
        Node thread = code.query(Statement.Builtin.THREAD);
        code.rolledLoop(integer(shape.rows() * shape.columns() / shape.threads() / RUN), round -> {
            Node element = code.compute(round.mul(shape.threads()).add(thread).mul(RUN));
            emit(code, shape, element, List.copyOf(code.load(sums, element, RUN)), sink);
        });
    }

    /** Passes a sink one run of sums, which starts at an element of the tile. */
    void emit(ProgramBuilder code, GroupShape shape, Node element, List<Node> run, TiledProduct.Sink sink) {
        sink.accept(
                code.compute(row.add(element.shiftRight(Integer.numberOfTrailingZeros(shape.columns())))),
                code.compute(column.add(element.and(shape.columns() - 1))),
                code.compute(run));
    }
}
