package dev.halfulp.internal.tensor.plan;

import java.util.List;

/** A launch, or a loop of them. */
sealed interface Step permits Launch, TileLoop {
    /** The blocks that it reads and writes, but for those that exist only within it. */
    List<Use> uses();
}
