package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Tiling;
import dev.halfulp.internal.tensor.memory.Ensemble;

/** A walk of decision trees. Its uses are the rows and their totals. */
record TreeWork(Ensemble ensemble) implements Work {
    /** The trees are read again for each tile, and a walk takes its rows in large blocks. */
    private static final int FEWEST_ROWS = 4096;

    /**
     * A GPU's uploads take turns in two pinned buffers of this size. With tiles that are no larger, the host fills one while the card
     * copies the other and walks its rows.
     */
    private static final long MOST_TILE_BYTES = 4 << 20;

    @Override
    public long fewestPositions(Tiling tiling) {
        return tiling.rows() == 1 ? 1 : Math.max(tiling.rows(), FEWEST_ROWS);
    }

    @Override
    public long tileBytes(Tiling tiling) {
        return tiling.equals(Tiling.NONE) ? tiling.bytes() : Math.min(tiling.bytes(), MOST_TILE_BYTES);
    }

    @Override
    public Command bind(Launch launch, Place[] places, Kernels kernels) {
        Use rows = launch.uses().getFirst();
        Type type = rows.block().type;
        int count =
                Math.toIntExact(rows.layout().axes(0, rows.layout().rank() - 1).length());
        return frame -> ensemble.walk(
                type,
                places[0].memory(frame),
                places[0].offset(frame),
                count,
                places[1].memory(frame),
                places[1].offset(frame));
    }
}
