package dev.halfulp.internal.tornado;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import uk.ac.manchester.tornado.api.ImmutableTaskGraph;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoTaskGraphInterface;
import uk.ac.manchester.tornado.api.common.TornadoDevice;

/** A graph that can consume arrays from any number of others. A plan links a graph only to the one that ran last. */
final class LinkedGraph extends TaskGraph {
    private static final AtomicLong COUNT = new AtomicLong();

    /** A graph with a name of its own, by which others can consume its arrays. */
    LinkedGraph() {
        this("halfulp" + COUNT.incrementAndGet());
    }

    LinkedGraph(String name) {
        super(name);
    }

    /** Puts the graph on a device, and takes over the buffers that it consumes from graphs that have run there. */
    ImmutableTaskGraph link(TornadoDevice device, List<LinkedGraph> sources) {
        TornadoTaskGraphInterface running = ExactSnapshots.copyOf(taskGraphImpl);
        running.setDevice(device);
        for (LinkedGraph source : sources) {
            running.setLastExecutedTaskGraph(source.taskGraphImpl.createImmutableTaskGraph());
            running.updatePersistedObjectState();
        }
        // The buffers are the copy's, so the graphs that consume them must find the same one.
        taskGraphImpl = ExactSnapshots.handingOut(running);

        return snapshot();
    }
}
