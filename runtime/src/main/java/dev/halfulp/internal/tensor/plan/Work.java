package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Tiling;

/** What a launch does with its blocks. */
interface Work {
    /** Makes it ready to run on the blocks of a launch, which lie at some places. */
    Command bind(Launch launch, Place[] places, Kernels kernels);

    /** The fewest positions along its outer axes that it should be given at a time. */
    default long fewestPositions(Tiling tiling) {
        return 1;
    }

    /** What the intermediate results of a tile should take, if it is part of one. */
    default long tileBytes(Tiling tiling) {
        return tiling.bytes();
    }

    /** The bytes that it reads again for every tile, however small that is. */
    default long sharedBytes(Launch launch) {
        return 0;
    }
}
