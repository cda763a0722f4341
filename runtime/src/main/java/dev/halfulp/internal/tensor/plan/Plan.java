package dev.halfulp.internal.tensor.plan;

import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Engine;
import dev.halfulp.internal.tensor.memory.Storage;
import dev.halfulp.internal.tensor.memory.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The launches that compute a graph. It is made once, and any number of threads may run it on inputs of the same shapes. */
public final class Plan {
    /** The most that a chain's intermediate results take unless the device has less to give. */
    private static final long MOST_BYTES = 384 << 20;

    /** By how much each further attempt cuts that. */
    private static final int SHRINKAGE = 4;

    private final Executor executor;
    private final Launches launches;
    private final boolean isExpression;

    /** For less and less memory. A later one is made when the device refuses the workspace of the one before. */
    private final List<Schedule> schedules = new ArrayList<>();

    private final Schedule first;
    private long memory;

    Plan(Executor executor, Launches launches, boolean isExpression) {
        this.executor = executor;
        this.launches = launches;
        this.isExpression = isExpression;
        Engine engine = executor.engine;
        memory = Math.min(
                MOST_BYTES, Math.min(engine.memoryLimit(), engine.backend().maxBytes()) / 2);
        first = schedule(0);
    }

    /** A plan that takes its inputs from the host, and gives its outputs there. */
    public static Plan of(Executor executor, Constants constants, List<Term> outputs) {
        return new Plan(executor, Planner.forHost(executor, constants, outputs), false);
    }

    /**
     * A plan that stores its outputs on the device.
     *
     * @param buffers the {@link Term#stored} leaves that each run gives a buffer for
     */
    public static Plan onDevice(Executor executor, Constants constants, List<Term> buffers, List<Term> outputs) {
        return new Plan(executor, Planner.forBuffers(executor, constants, buffers, outputs), false);
    }

    /** Null if there is none that takes less than the one before. */
    private synchronized Schedule schedule(int attempt) {
        while (schedules.size() <= attempt && memory >= 0) {
            long budget = memory;
            memory = budget == 0 ? -1 : budget / SHRINKAGE;
            try {
                var next = new Schedule(
                        new Tiler(executor.tiling, budget).tile(launches.list),
                        executor.kernels,
                        launches.buffers.size(),
                        Workspace.bufferBytes(executor.engine),
                        launches.givenBuffers == 0 && !isExpression);
                if (schedules.isEmpty() || next.bytes < schedules.getLast().bytes) {
                    schedules.add(next);
                }
            } catch (DeviceMemoryException e) {
                if (budget == 0) {
                    throw e;
                }
            }
        }
        return attempt < schedules.size() ? schedules.get(attempt) : null;
    }

    /** The memory that a run takes for its intermediate results, if the device has it. */
    public long workspaceBytes() {
        return first.bytes;
    }

    /** Runs a plan for the host. Each {@link Term#input} names one of the tensors, of which only the type and length count. */
    public List<HostTensor> run(List<HostTensor> inputs) {
        return run(inputs, List.of());
    }

    /**
     * Runs it.
     *
     * @param buffers those of a plan {@link #onDevice}: the leaves' and then the outputs', none of which overlaps an output
     * @return the outputs of a plan for the host
     */
    public List<HostTensor> run(List<HostTensor> inputs, List<Storage> buffers) {
        HostTensor[] tensors = launches.tensors(inputs);
        run(buffers.toArray(new Storage[0]), tensors, null, 0, null);
        return launches.outputs(tensors);
    }

    /** Runs the plan of an expression, and gives what its last kernel does. The length is 0 unless the plan leaves it open. */
    long run(Storage[] buffers, long[] numbers, long length, Supplier<int[]> grouping) {
        return run(buffers, launches.tensors(List.of()), numbers, length, grouping);
    }

    private long run(Storage[] given, HostTensor[] tensors, long[] numbers, long length, Supplier<int[]> grouping) {
        Engine engine = executor.engine;
        // Only a run for the host is sure to have ended when it returns. On a GPU, the back end knows when other memory
        // is free.
        boolean reuses = launches.givenBuffers == 0 ? !isExpression || executor.isOnHost : executor.isOnHost;
        Schedule schedule = first;
        Workspace workspace = null;
        for (int attempt = 0; workspace == null && (schedule.bytes > 0 || !isExpression); ) {
            long returns = engine.workspaces.returns();
            try {
                workspace = engine.workspaces.take(schedule.bytes, reuses);
            } catch (DeviceMemoryException e) {
                Schedule smaller = schedule(++attempt);
                if (smaller == null && !engine.workspaces.awaitReturn(returns)) {
                    throw e;
                }
                attempt = smaller == null ? 0 : attempt;
                schedule = smaller == null ? first : smaller;
            }
        }

        int own = launches.buffers.size();
        var buffers = new Storage[own + (workspace == null ? 0 : workspace.buffers.length)];
        var frame = new Frame(engine.backend(), new Memory[buffers.length], new long[buffers.length]);
        frame.tensors = tensors;
        frame.numbers = numbers;
        frame.length = length;
        frame.grouping = grouping;
        frame.workspace = workspace;
        int held = 0;
        boolean ended = false;
        try {
            for (; held < buffers.length; held++) {
                buffers[held] = held < given.length
                        ? given[held]
                        : held < own ? launches.buffers.get(held) : workspace.buffers[held - own];
                frame.memories[held] = buffers[held].acquire();
                frame.offsets[held] = buffers[held].offset;
            }
            Schedule chosen = schedule;
            long result = engine.batch(() -> {
                chosen.run(frame);
                frame.awaitDownloads();
                return frame.result;
            });
            ended = true;
            return result;
        } finally {
            while (held > 0) {
                buffers[--held].release();
            }
            if (workspace != null) {
                engine.workspaces.give(workspace, reuses && ended);
            }
        }
    }
}
