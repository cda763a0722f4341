package dev.halfulp.internal.tensor.plan;

import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.spi.HostMemory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Gives intermediate results their addresses in a workspace. The room of each is used again after the last step that reads it. */
final class Placement {
    /** Large blocks are this much apart, because a load waits for any recent store whose address has the same low 12 bits. */
    private static final long SKEW = 9 * HostMemory.ALIGNMENT;

    private static final long PAGE = 4096;

    /** From the start of the steps' room, by block; and for each loop, that of the room for its tiles. */
    private final IdentityHashMap<Object, Long> addresses = new IdentityHashMap<>();

    /** For each loop, the placements within its full tiles and within its short ones. */
    private final IdentityHashMap<TileLoop, List<Placement>> bodies = new IdentityHashMap<>();

    /** The end of each range that is taken, by its start. */
    private final TreeMap<Long, Long> taken = new TreeMap<>();

    private final long bufferBytes;
    long bytes;

    /**
     * @param isOwn tells the blocks to place
     * @param bufferBytes no block may straddle a multiple of this
     */
    Placement(List<? extends Step> steps, Predicate<Block> isOwn, long bufferBytes) {
        this.bufferBytes = bufferBytes;
        var lastUses = new HashMap<Block, Integer>();
        for (int k = 0; k < steps.size(); k++) {
            for (Use use : steps.get(k).uses()) {
                if (use.block() != null && isOwn.test(use.block())) {
                    lastUses.put(use.block(), k);
                }
            }
        }
        for (int k = 0; k < steps.size(); k++) {
            Step step = steps.get(k);
            for (Use use : step.uses()) {
                if (lastUses.containsKey(use.block()) && !addresses.containsKey(use.block())) {
                    take(use.block(), use.block().bytes());
                }
            }
            if (step instanceof TileLoop loop) {
                placeWithin(loop);
            }
            for (Use use : step.uses()) {
                if (lastUses.remove(use.block(), k)) {
                    taken.remove(addresses.get(use.block()));
                }
            }
        }
    }

    /** The room that some steps take for some of their blocks, and for those within their loops. */
    static long bytes(List<? extends Step> steps, Set<Block> blocks) {
        return new Placement(steps, blocks::contains, Long.MAX_VALUE).bytes;
    }

    private void placeWithin(TileLoop loop) {
        var outside = new HashSet<Block>();
        for (Use use : loop.uses()) {
            outside.add(use.block());
        }
        Predicate<Block> isInner = block -> !outside.contains(block);
        bodies.put(
                loop,
                List.of(
                        new Placement(loop.full(), isInner, Long.MAX_VALUE),
                        new Placement(loop.rest(), isInner, Long.MAX_VALUE)));
        take(loop, bytesOfThread(loop) * loop.threads());
        taken.remove(addresses.get(loop));
    }

    long bytesOfThread(TileLoop loop) {
        return Math.max(within(loop, true).bytes, within(loop, false).bytes);
    }

    Placement within(TileLoop loop, boolean full) {
        return bodies.get(loop).get(full ? 0 : 1);
    }

    /** That of a block or of a loop's room, or null if it is not placed here. */
    Long addressOf(Object placed) {
        return addresses.get(placed);
    }

    /** Takes the first gap that is large enough. */
    private void take(Object placed, long size) {
        if (size > bufferBytes) {
            throw new DeviceMemoryException("an intermediate result takes " + size
                    + " bytes, and the device's largest buffer is " + bufferBytes + " bytes");
        }
        long aligned = Math.ceilDiv(Math.max(size, 1), HostMemory.ALIGNMENT) * HostMemory.ALIGNMENT;
        long padded = Math.min(aligned + (size < 4 * PAGE ? 0 : SKEW), bufferBytes);
        long start = 0;
        for (Map.Entry<Long, Long> range : taken.entrySet()) {
            if (withinBuffer(start, padded) + padded <= range.getKey()) {
                break;
            }
            start = range.getValue();
        }
        start = withinBuffer(start, padded);
        taken.put(start, start + padded);
        addresses.put(placed, start);
        bytes = Math.max(bytes, start + padded);
    }

    private long withinBuffer(long start, long size) {
        long room = bufferBytes - start % bufferBytes;
        return size <= room ? start : start + room;
    }
}
