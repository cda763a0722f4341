package dev.halfulp.internal.tornado;

import dev.halfulp.internal.opencl.SignalHandlers;
import dev.halfulp.internal.ptx.CurrentContext;
import java.util.BitSet;
import java.util.function.Supplier;
import uk.ac.manchester.tornado.api.DataRange;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.ImmutableTaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.ProfilerMode;
import uk.ac.manchester.tornado.api.exceptions.TornadoInternalError;

/** An execution plan on one device, whose failures become halfulp's exceptions. */
public final class DevicePlan implements AutoCloseable {

    private final TornadoExecutionPlan plan;
    private final TornadoDevice device;
    private final int graphs;
    private final BitSet compiled = new BitSet();
    private boolean profiling;

    /** The CUDA back end frees memory without making its context current, which fails on a thread that has run nothing. */
    private Runnable enterContext = () -> {};

    public DevicePlan(TornadoDevice device, GridScheduler grids, ImmutableTaskGraph... graphs) {
        this.plan = new TornadoExecutionPlan(graphs);
        this.device = device;
        this.graphs = graphs.length;
        plan.withDevice(device);
        if (!grids.keySet().isEmpty()) {
            plan.withGridScheduler(grids);
        }
    }

    /** Runs one of the graphs. */
    public TornadoExecutionResult run(int graph) {
        if (graphs > 1) {
            plan.withGraph(graph);
        }

        if (compiled.get(graph)) {
            return checked(plan::execute);
        }
        TornadoExecutionResult first = SignalHandlers.keep(() -> checked(plan::execute));
        compiled.set(graph);
        if (Language.of(device) == Language.CUDA) {
            enterContext = Cuda.CONTEXT.restorer();
        }
        return first;
    }

    /** Fetches part of an array that a run of this plan has left on the device. */
    void read(TornadoExecutionResult run, DataRange range) {
        checked(() -> run.transferToHost(range));
    }

    /** The PTX and CUDA back ends only print the driver's errors, so the driver is asked whether the card is still there. */
    private TornadoExecutionResult checked(Supplier<TornadoExecutionResult> work) {
        TornadoExecutionResult result = Failures.translated(work);
        if (Language.of(device) != Language.OPENCL) {
            Cuda.CONTEXT.synchronize();
        }
        return result;
    }

    /** Loads the driver when it is first needed. */
    private static final class Cuda {
        static final CurrentContext CONTEXT = new CurrentContext();
    }

    /** Says whether later runs are to be timed by TornadoVM's profiler. */
    void profile(boolean timed) {
        if (timed && !profiling) {
            plan.withProfiler(ProfilerMode.SILENT);
        } else if (!timed && profiling) {
            plan.withoutProfiler();
        }
        profiling = timed;
    }

    /** Frees the arrays that the graphs have sent or kept, but none that they have consumed. */
    @Override
    public void close() {
        enterContext.run();
        for (int graph = 0; graph < graphs; graph++) {
            try {
                (graphs > 1 ? plan.withGraph(graph) : plan).freeDeviceMemory();
            } catch (TornadoInternalError _) {
                // An array that several graphs have kept is freed by each, and all but the first complain.
            }
        }
    }
}
