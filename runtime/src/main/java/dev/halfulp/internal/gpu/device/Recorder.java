package dev.halfulp.internal.gpu.device;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Collects the launches and clears of some work, and joins each run of launches into a graph of the driver's. */
final class Recorder implements AutoCloseable {
    /** Thrown to abandon a recording when the work does something that a replay could not repeat. */
    static final class NotReplayable extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Function<List<Driver.Launch>, Driver.Graph> joiner;
    private final List<Driver.Graph> graphs = new ArrayList<>();
    private final List<Driver.Launch> launches = new ArrayList<>();

    /** Whether any step writes each block. */
    private final Map<Counted<MemoryPool.Block>, Boolean> blocks = new HashMap<>();

    /** The blocks that a schedule has uploaded for its own use. They are written once, and not by replays. */
    private final Set<Counted<MemoryPool.Block>> constants = new HashSet<>();

    private final List<Counted<?>> held = new ArrayList<>();

    Recorder(Function<List<Driver.Launch>, Driver.Graph> joiner) {
        this.joiner = joiner;
    }

    /** Holds the block from now on, so that no temporary takes its place. */
    void addConstant(Counted<MemoryPool.Block> block) {
        constants.add(block);
        hold(block);
    }

    void addLaunch(List<MemoryUse> uses, Driver.Launch launch) {
        uses.forEach(this::use);
        launches.add(launch);
    }

    void addStep(MemoryUse use, Driver.Graph step) {
        use(use);
        joinLaunches();
        graphs.add(step);
    }

    private void use(MemoryUse use) {
        if (use.writes() && constants.contains(use.block())) {
            throw new NotReplayable();
        }
        blocks.merge(use.block(), use.writes(), Boolean::logicalOr);
    }

    private void joinLaunches() {
        if (!launches.isEmpty()) {
            graphs.add(joiner.apply(List.copyOf(launches)));
            launches.clear();
        }
    }

    private void hold(Counted<?> resource) {
        resource.hold();
        held.add(resource);
    }

    /** Ends the recording, keeps the programs and memory that its steps need, and gives their uses of memory. */
    List<MemoryUse> end(List<Counted<?>> needed) {
        needed.forEach(this::hold);
        joinLaunches();
        return blocks.entrySet().stream()
                .map(block -> new MemoryUse(block.getKey(), block.getValue()))
                .toList();
    }

    void replay(Driver.Queue queue) {
        graphs.forEach(graph -> graph.launch(queue));
    }

    @Override
    public void close() {
        graphs.forEach(Driver.Graph::close);
        held.forEach(Counted::release);
    }
}
