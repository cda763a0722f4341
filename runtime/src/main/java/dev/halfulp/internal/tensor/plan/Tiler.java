package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Tiling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Cuts chains of launches into loops over tiles, so that their intermediate results stay in the cache and never exist whole.
 *
 * <p>A chain can be cut into some number of equal units if the outer axes of each launch can, and each unit reads only what the same
 * unit has written. So an encoder is cut into sentences, a sentence's attention into heads, and a head into a few queries with their
 * whole rows of scores. Every element is still computed by the same operations, so no bit changes.
 */
final class Tiler {
    /** Threads share a loop only if they are then busy for this much of its time. */
    private static final double LEAST_EFFICIENCY = 0.85;

    /** Long tiles of single elements are a multiple of this, so that each starts on a cache line. */
    private static final int ALIGNMENT = 64;

    private final Tiling tiling;

    /** The most bytes that a chain's intermediate results should take, at any cost in speed. */
    private final long memory;

    Tiler(Tiling tiling, long memory) {
        this.tiling = tiling;
        this.memory = memory;
    }

    List<Step> tile(List<Launch> launches) {
        var temporaries = new HashSet<Block>();
        long bytes = 0;
        for (Launch launch : launches) {
            for (Use use : launch.uses()) {
                if (use.block() != null && use.block().home == Block.Home.TEMPORARY && temporaries.add(use.block())) {
                    bytes += use.block().bytes();
                }
            }
        }
        if (bytes <= Math.min(tileBytes(launches), memory)) {
            return new ArrayList<>(launches);
        }
        var merged = new ArrayList<Launch>();
        for (Launch launch : launches) {
            merged.add(launch.merged());
        }
        return tile(merged, temporaries, 1, tiling.threads());
    }

    /**
     * @param own the blocks that nothing but these launches uses
     * @param coarser the units that the launches are known to have. Only a chain with more is cut
     */
    private List<Step> tile(List<Launch> launches, Set<Block> own, long coarser, int threads) {
        var uses = new HashMap<Block, Integer>();
        count(launches, own, uses);
        var steps = new ArrayList<Step>();
        for (int first = 0, end; first < launches.size(); first = end) {
            var chain = new Chain();
            end = first;
            while (end < launches.size() && chain.take(launches.get(end), coarser)) {
                end++;
            }
            end = Math.max(end, first + 1);
            int narrow = firstTooNarrow(launches, first, end, chain.units);
            if (narrow < end) {
                chain = new Chain();
                end = first;
                while (end < narrow && chain.take(launches.get(end), coarser)) {
                    end++;
                }
            }
            List<Launch> part = launches.subList(first, end);
            var usesWithin = new HashMap<Block, Integer>();
            count(part, own, usesWithin);
            usesWithin.entrySet().removeIf(entry -> !entry.getValue().equals(uses.get(entry.getKey())));
            steps.addAll(part.size() < 2 ? part : cut(part, usesWithin.keySet(), chain, threads));
        }
        return steps;
    }

    /**
     * The first product of a chain that needs far more units in a tile than those before it, or else the end. So a classifier, with one
     * row for each image, does not keep the layers before it from taking an image at a time.
     */
    private int firstTooNarrow(List<Launch> launches, int first, int end, long units) {
        long most = 0;
        for (int k = first; k < end && units > 1; k++) {
            Launch launch = launches.get(k);
            long fewest = launch.work().sharedBytes(launch) > 0 ? fewestUnits(launch, units) : 0;
            if (most > 0 && fewest > 2 * most) {
                return k;
            }
            most = Math.max(most, fewest);
        }
        return end;
    }

    private long fewestUnits(Launch launch, long units) {
        return Math.ceilDiv(launch.work().fewestPositions(tiling), launch.positions(launch.outer()) / units);
    }

    private static void count(List<Launch> launches, Set<Block> blocks, Map<Block, Integer> counts) {
        for (Launch launch : launches) {
            for (Use use : launch.uses()) {
                if (blocks.contains(use.block())) {
                    counts.put(use.block(), counts.getOrDefault(use.block(), 0) + 1);
                }
            }
        }
    }

    /** Takes the blocks that exist only within the chain. */
    private List<? extends Step> cut(List<Launch> launches, Set<Block> inner, Chain chain, int threads) {
        long bytes = Placement.bytes(launches, inner);
        if (bytes <= Math.min(tileBytes(launches), memory)) {
            return launches;
        }
        long units = chain.units;
        long shared = 0;
        long fewest = 1;
        for (Launch launch : launches) {
            shared += launch.work().sharedBytes(launch);
            fewest = Math.max(fewest, fewestUnits(launch, units));
        }
        // Weights are read again for each tile, so a tile grows with them.
        long wanted = Math.max(unitsFilling(Math.max(tileBytes(launches), shared / 2), bytes, units), fewest);
        if (threads > 1 && wanted < units) {
            long even = Math.ceilDiv(units, Math.ceilDiv(Math.ceilDiv(units, wanted), threads) * threads);
            TileLoop loop = chain.loop(Math.max(even, fewest), threads);
            long rounds = Math.ceilDiv(loop.tiles(), threads);
            if (units >= LEAST_EFFICIENCY * rounds * threads * loop.tileUnits()
                    && loop.tileUnits() <= unitsFilling(memory / threads, bytes, units)) {
                return List.of(fill(loop, launches, inner, 1));
            }
            // Each launch shares its own work out instead.
            wanted = units;
        }
        if (wanted >= units || wanted > unitsFilling(memory, bytes, units)) {
            List<Step> finer = tile(launches, inner, units, threads);
            wanted = Math.min(wanted, unitsFilling(memory, Placement.bytes(finer, inner), units));
            if (wanted >= units) {
                return finer;
            }
        }
        return List.of(fill(chain.loop(Math.max(wanted, 1), 1), launches, inner, threads));
    }

    private long tileBytes(List<Launch> launches) {
        long bytes = tiling.bytes();
        for (Launch launch : launches) {
            bytes = Math.min(bytes, launch.work().tileBytes(tiling));
        }
        return bytes;
    }

    /** How many units take some room, if all of them take some bytes. */
    private static long unitsFilling(long room, long bytes, long units) {
        return room >= bytes ? units : (long) ((double) room / bytes * units);
    }

    private TileLoop fill(TileLoop loop, List<Launch> launches, Set<Block> inner, int threads) {
        var outer = new ArrayList<Use>();
        for (Launch launch : launches) {
            for (Use use : launch.uses()) {
                if (!inner.contains(use.block())) {
                    outer.add(use);
                }
            }
        }
        long rest = loop.groupUnits() % loop.tileUnits();
        return new TileLoop(
                loop.units(),
                loop.groupUnits(),
                loop.tileUnits(),
                body(launches, inner, loop.units(), loop.tileUnits(), threads),
                rest == 0 ? List.of() : body(launches, inner, loop.units(), rest, threads),
                loop.threads(),
                outer);
    }

    /** The steps for a count of the units. */
    private List<Step> body(List<Launch> launches, Set<Block> inner, long units, long count, int threads) {
        var shrunk = new HashMap<Block, Block>();
        for (Block block : inner) {
            shrunk.put(block, Block.temporary(block.type, block.length / units * count));
        }
        var part = new ArrayList<Launch>();
        for (Launch launch : launches) {
            part.add(restricted(launch, shrunk, units, count).merged());
        }
        return tile(part, new HashSet<>(shrunk.values()), count, threads);
    }

    private static Launch restricted(Launch launch, Map<Block, Block> shrunk, long units, long count) {
        int axes = 1;
        while (launch.positions(axes) < units) {
            axes++;
        }
        boolean splits = launch.positions(axes) > units;
        var uses = new ArrayList<Use>();
        for (Use use : launch.uses()) {
            Layout layout = splits ? use.layout().split(axes - 1, units / launch.positions(axes - 1)) : use.layout();
            Block inner = shrunk.get(use.block());
            var steps = new ArrayList<>(
                    inner == null
                            ? use.steps()
                            : Collections.nCopies(use.steps().size(), null));
            steps.add(inner == null ? layout.axes(0, axes).at(0) : null);
            long below = 1;
            for (int axis = axes - 1; axis >= 0; axis--) {
                long size = layout.shape[axis];
                layout = layout.slice(axis, 0, Math.min(size, Math.ceilDiv(count, below)), 1);
                below *= size;
            }
            long extent = use.locality(launch.outer()) % units == 0 ? use.extent() / units * count : use.extent();
            uses.add(new Use(inner == null ? use.block() : inner, layout, use.writes(), use.reach(), extent, steps));
        }
        return new Launch(launch.work(), uses, launch.outer() + (splits ? 1 : 0));
    }

    /** Launches that follow each other, and the most units that they can all be cut into. */
    private static final class Chain {
        long units;

        /** The positions along each launch's first axis, along its first two, and so on. */
        private final Set<Long> levels = new HashSet<>();

        /** For each block so far, the most units that all its uses keep to; and whether one writes. */
        private final Map<Block, Long> localities = new HashMap<>();

        private final Set<Block> written = new HashSet<>();

        /** Adds a launch if the chain then still has more than some units. After a refusal, only the loop may be asked for. */
        boolean take(Launch launch, long coarser) {
            long common = gcd(units, launch.positions(launch.outer()));
            var own = new HashMap<Block, Long>();
            for (int k = 0; k < launch.uses().size() && common > coarser; k++) {
                Use use = launch.uses().get(k);
                Block block = use.block();
                if (block != null) {
                    long locality = gcd(
                            use.locality(launch.outer()), own.getOrDefault(block, localities.getOrDefault(block, 0L)));
                    boolean depends = written.contains(block) || (use.writes() && localities.containsKey(block));
                    common = depends ? gcd(common, locality) : common;
                    own.put(block, locality);
                }
            }
            var all = new HashSet<>(levels);
            for (int axes = 1; axes <= launch.outer(); axes++) {
                all.add(launch.positions(axes));
            }
            // A unit must not straddle two positions along any axis.
            for (long before = 0; before != common; ) {
                before = common;
                for (long level : all) {
                    common = common % level == 0 ? common : gcd(common, level);
                }
            }
            if (common <= coarser) {
                return false;
            }
            units = common;
            levels.addAll(all);
            localities.putAll(own);
            for (Use use : launch.uses()) {
                if (use.writes()) {
                    written.add(use.block());
                }
            }
            return true;
        }

        /** A loop, still without steps, whose tiles have at most some units and are each a box within the axes of every launch. */
        TileLoop loop(long most, int threads) {
            var sizes = new TreeSet<>(List.of(1L, units));
            for (long level : levels) {
                sizes.add(units / Math.min(level, units));
            }
            long step = 1;
            for (long size : sizes.headSet(most, true)) {
                boolean nests = true;
                for (long other : sizes) {
                    nests &= Math.max(size, other) % Math.min(size, other) == 0;
                }
                step = nests && size < units ? size : step;
            }
            long group = 0;
            for (long size : sizes.tailSet(step, false)) {
                group = gcd(group, size);
            }
            long tile = Math.ceilDiv(group / step, Math.ceilDiv(group / step, Math.max(most / step, 1)));
            tile = tile > ALIGNMENT * ALIGNMENT
                    ? Math.min(Math.ceilDiv(tile, ALIGNMENT) * ALIGNMENT, group / step)
                    : tile;
            return new TileLoop(units, group, tile * step, List.of(), List.of(), threads, List.of());
        }
    }

    private static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }
}
