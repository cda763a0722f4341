package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.opencl.OpenClEmitter;
import dev.halfulp.internal.simt.Program;
import java.io.File;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import uk.ac.manchester.tornado.api.AccessorParameters;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.WorkerGrid;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.common.Access;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/** A program as a file on disk, which is the only way in which TornadoVM takes one. */
public final class PrebuiltKernel implements AutoCloseable {
    private static final String TASK = "halfulp";
    private static final Cleaner CLEANER = Cleaner.create();

    /** Those still to delete. {@link File#deleteOnExit} would remember every one for good. */
    private static final Set<File> FILES = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FILES.forEach(File::delete)));
    }

    private final String entryPoint;
    private final int groupSize;
    private final File file;
    private final Cleaner.Cleanable deletion;

    public PrebuiltKernel(Program program, int dataOffset) {
        entryPoint = program.name();
        groupSize = program.groupSize();
        try {
            file = Files.writeString(
                            Files.createTempFile("halfulp", ".cl"), OpenClEmitter.emitForTornado(program, dataOffset))
                    .toFile();
        } catch (IOException e) {
            throw new DeviceException("cannot write a kernel to the temporary folder: " + e, e);
        }
        FILES.add(file);
        deletion = CLEANER.register(this, deleting(file));
    }

    private static Runnable deleting(File file) {
        return () -> {
            file.delete();
            FILES.remove(file);
        };
    }

    /** Makes this a graph's first task, on arrays that must all differ. */
    public void addTo(TaskGraph graph, List<? extends TornadoNativeArray> arrays) {
        var parameters = new AccessorParameters(arrays.size());
        for (int k = 0; k < arrays.size(); k++) {
            // Anything less would make the buffer read-only or write-only for every later graph too.
            parameters.set(k, arrays.get(k), Access.READ_WRITE);
        }
        graph.prebuiltTask(TASK, entryPoint, file.toString(), parameters);
    }

    /** Adds the task's grid to a scheduler. It holds whole groups: TornadoVM would run any other not at all, and go on. */
    public WorkerGrid schedule(GridScheduler scheduler, TaskGraph graph, int groups) {
        var grid = new WorkerGrid1D(groupSize);
        resize(grid, groups);
        scheduler.addWorkerGrid(graph.getTaskGraphName() + "." + TASK, grid);
        return grid;
    }

    void resize(WorkerGrid grid, int groups) {
        grid.setGlobalWork((long) groups * groupSize, 1, 1);
        grid.setLocalWork(groupSize, 1, 1);
    }

    @Override
    public void close() {
        deletion.clean();
    }
}
