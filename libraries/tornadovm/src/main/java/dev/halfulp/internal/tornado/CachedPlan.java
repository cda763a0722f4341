package dev.halfulp.internal.tornado;

import dev.halfulp.internal.gpu.program.Program;
import java.util.ArrayList;
import java.util.List;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;

/** A kernel on certain arrays. Its words go in an array that is sent with each run, so new values need no new plan. */
final class CachedPlan implements AutoCloseable {
    /** TornadoVM keeps the result of every run, so a plan is replaced after this many. */
    private static final int MAX_RUNS = 1 << 15;

    private final LaunchWords words;
    private final PrebuiltTask task;
    private final DevicePlan plan;
    private int runs;

    CachedPlan(TornadoDevice device, Program program, List<Object> arrays, int wordCount) {

        // With one name for all, a program has the same PTX in every plan, and the driver compiles it once.
        var graph = new LinkedGraph("halfulp");
        var owners = new ArrayList<LinkedGraph>();
        var bound = new ArrayList<ByteArray>();
        for (Object array : arrays) {
            if (array instanceof TornadoMemory memory) {
                owners.add(memory.owner);
                bound.add(memory.mirror.array());
                graph.consumeFromDevice(memory.owner.getTaskGraphName(), bound.getLast());
            } else {
                bound.add(((HostArray) array).array());
                graph.transferToDevice(DataTransferMode.EVERY_EXECUTION, bound.getLast());
            }
        }
        words = new LaunchWords(graph, wordCount, HostArray.DATA_OFFSET);
        bound.add(words.array());
        task = new PrebuiltTask(graph, program, bound, HostArray.DATA_OFFSET);
        var scheduler = new GridScheduler();
        task.prepare(Language.of(device), scheduler);
        words.prepare(graph, Language.of(device));
        plan = new DevicePlan(device, scheduler, graph.link(device, owners));
    }

    boolean isWornOut() {
        return runs >= MAX_RUNS;
    }

    long run(int groups, long[] values, boolean timed) {

        task.resize(groups);
        runs++;
        plan.profile(timed);
        TornadoExecutionResult result = words.run(values, () -> plan.run(0));
        return timed ? result.getProfilerResult().getDeviceKernelTime() : 0;
    }

    @Override
    public void close() {
        plan.close();
        task.close();
    }
}
