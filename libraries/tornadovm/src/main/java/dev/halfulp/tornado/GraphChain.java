package dev.halfulp.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.opencl.SignalHandlers;
import dev.halfulp.internal.tornado.DevicePlan;
import dev.halfulp.internal.tornado.Language;
import dev.halfulp.internal.tornado.TornadoDriver;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.ImmutableTaskGraph;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.common.TornadoDevice;

/**
 * Runs task graphs one after another on one device, with data staying there between them. Each {@link ExactGraph} is
 * compiled without fast math, and the other graphs keep TornadoVM's own flags. Not thread-safe.
 */
public final class GraphChain implements AutoCloseable {
    private static final Set<TornadoDevice> PROBED = ConcurrentHashMap.newKeySet();

    /** Held so that their kernels stay on disk. */
    private final List<TaskGraph> graphs;

    private final DevicePlan plan;
    private boolean closed;

    /** Chains graphs on TornadoVM's default device. */
    public GraphChain(TaskGraph... graphs) {
        this(SignalHandlers.keep(() -> TornadoExecutionPlan.DEFAULT_DEVICE), new GridScheduler(), graphs);
    }

    /**
     * Chains graphs on a device, with the grids of any of your own tasks that need one.
     *
     * @throws DeviceException if the device cannot keep the contract
     */
    public GraphChain(TornadoDevice device, GridScheduler grids, TaskGraph... graphs) {
        this.graphs = List.of(graphs);
        if (graphs.length == 0
                || this.graphs.stream()
                                .map(TaskGraph::getTaskGraphName)
                                .distinct()
                                .count()
                        < graphs.length) {
            throw new IllegalArgumentException("a chain needs one or more graphs, with names that differ");
        }
        if (!PROBED.contains(device)) {
            SignalHandlers.keepAcross(() -> TornadoDriver.open("probe", device).close());
            PROBED.add(device);
        }
        var scheduler = new GridScheduler();
        grids.keySet().forEach(task -> scheduler.addWorkerGrid(task, grids.get(task)));
        var snapshots = new ImmutableTaskGraph[graphs.length];
        for (int k = 0; k < graphs.length; k++) {
            snapshots[k] = graphs[k] instanceof ExactGraph exact
                    ? exact.join(Language.of(device), scheduler, k == 0 ? null : graphs[k - 1])
                    : graphs[k].snapshot();
        }
        plan = new DevicePlan(device, scheduler, snapshots);
    }

    /** Runs every graph once, in order, and gives the result of the last. */
    public TornadoExecutionResult execute() {
        if (closed) {
            throw new IllegalStateException("the chain is closed");
        }
        TornadoExecutionResult result = null;
        for (int k = 0; k < graphs.size(); k++) {
            int index = k;
            result = graphs.get(k) instanceof ExactGraph exact ? exact.run(() -> plan.run(index)) : plan.run(k);
        }
        return result;
    }

    /** Frees the graphs' memory on the device. Closing again does nothing. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            plan.close();
        }
    }
}
