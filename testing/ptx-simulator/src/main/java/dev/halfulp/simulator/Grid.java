package dev.halfulp.simulator;

import java.util.ArrayList;
import java.util.List;

/** Runs a kernel: one work-group after another, and each thread until it must wait for others. */
final class Grid {
    private static final int WARP = 32;

    private final PtxModule module;
    private final AddressSpace global;
    private final int threadSlot;
    private final int groupSlot;
    private final long[] initial;

    Grid(PtxModule module, AddressSpace global, long[] arguments) {
        this.module = module;
        this.global = global;
        threadSlot = module.symbols.slot("%tid.x", 32);
        groupSlot = module.symbols.slot("%ctaid.x", 32);
        module.symbols.slot("%nctaid.x", 32);
        initial = module.symbols.initialSlots();
        module.tables.forEach((slot, address) -> initial[slot] = address);
        for (int k = 0; k < arguments.length; k++) {
            initial[module.parameters.get(k)] = arguments[k];
        }
    }

    void run(int groups) {
        initial[module.symbols.slot("%nctaid.x", 32)] = groups;
        for (int group = 0; group < groups; group++) {
            initial[groupSlot] = group;
            List<Lane> lanes = startGroup();
            do {
                // Last first, so that a thread that reads a later one's value with no barrier between is not lucky.
                (group % 2 == 0 ? lanes : lanes.reversed()).forEach(this::advance);
            } while (resume(lanes));
        }
    }

    private List<Lane> startGroup() {
        var shared = new AddressSpace();
        module.arrays.stream()
                .filter(PtxModule.Array::shared)
                .forEach(array -> initial[array.slot()] = shared.allocate(array.bytes()));
        var lanes = new ArrayList<Lane>();
        for (int thread = 0; thread < module.groupSize; thread++) {
            var lane = new Lane(initial.clone(), global, shared);
            lane.slots[threadSlot] = thread;
            for (PtxModule.Array array : module.arrays) {
                if (!array.shared()) {
                    lane.slots[array.slot()] = lane.local.allocate(array.bytes());
                }
            }
            lanes.add(lane);
        }
        return lanes;
    }

    private void advance(Lane lane) {
        while (lane.state == Lane.State.RUNNING) {
            lane.steps++;
            module.code.get(lane.next++).accept(lane);
        }
    }

    /** Completes the instructions that warps wait at, or else the barrier. Says whether any thread is left. */
    private static boolean resume(List<Lane> lanes) {
        boolean exchanged = false;
        for (int first = 0; first < lanes.size(); first += WARP) {
            List<Lane> warp = lanes.subList(first, Math.min(first + WARP, lanes.size()));
            if (warp.stream().anyMatch(lane -> lane.state == Lane.State.AT_WARP)) {
                release(warp, "shuffle or mma");
                warp.getFirst().together.accept(warp);
                exchanged = true;
            }
        }
        if (!exchanged && lanes.stream().anyMatch(lane -> lane.state == Lane.State.AT_BARRIER)) {
            release(lanes, "barrier");
            return true;
        }
        return exchanged;
    }

    private static void release(List<Lane> lanes, String meeting) {
        if (lanes.stream().anyMatch(lane -> lane.next != lanes.getFirst().next)) {
            throw new Fault(Fault.LAUNCH_FAILED, "not every thread reaches the same " + meeting);
        }
        lanes.forEach(lane -> lane.state = Lane.State.RUNNING);
    }
}
