package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.program.MatrixUnit;
import dev.halfulp.internal.spi.Factors;
import java.util.List;

/**
 * How a work-group divides its part of a product of integers.
 *
 * @param down with {@code across}, the strips of rows and of columns that a wave takes
 * @param wavesDown with {@code wavesAcross}, the waves of the work-group
 */
record WaveTile(MatrixUnit unit, int down, int across, int wavesDown, int wavesAcross) {
    /** The largest tile that keeps a large card busy, and is not mostly outside the result. */
    static WaveTile of(MatrixUnit unit, Factors size) {
        List<WaveTile> larger = unit.isNvidias()
                ? List.of(new WaveTile(unit, 2, 2, 4, 2), new WaveTile(unit, 2, 2, 1, 2))
                : List.of(new WaveTile(unit, 2, 1, 2, 2));
        return larger.stream()
                .filter(tile -> tile.shape().groups(size) >= GroupShape.BUSY && 2L * size.rows() > tile.rows())
                .findFirst()
                .orElse(new WaveTile(unit, 1, 1, 1, 2));
    }

    int rows() {
        return wavesDown * down * CodedMatrix.LINES;
    }

    int columns() {
        return wavesAcross * across * CodedMatrix.LINES;
    }

    int threads() {
        return wavesDown * wavesAcross * Fragments.lanes(unit);
    }

    GroupShape shape() {
        return new GroupShape(threads(), rows(), columns());
    }
}
