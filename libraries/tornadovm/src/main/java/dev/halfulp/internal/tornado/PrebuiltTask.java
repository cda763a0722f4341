package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.opencl.OpenClEmitter;
import dev.halfulp.internal.ptx.CudaSource;
import dev.halfulp.internal.ptx.PtxEmitter;
import java.io.File;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.file.Files;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import uk.ac.manchester.tornado.api.AccessorParameters;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.WorkerGrid;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.common.Access;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/**
 * A program as the first task of a graph. TornadoVM takes its source only as a file on disk, and in PTX the kernel must be
 * named after the graph, so each task has a file of its own.
 */
public final class PrebuiltTask implements AutoCloseable {
    private static final String TASK = "halfulp";
    private static final Cleaner CLEANER = Cleaner.create();

    /** Those still to delete. {@link File#deleteOnExit} would remember every one for good. */
    private static final Set<File> FILES = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FILES.forEach(File::delete)));
    }

    private final Program program;
    private final int dataOffset;
    private final String graphName;
    private final List<TornadoNativeArray> arrays;
    private final WorkerGrid grid;
    private final File file;
    private final Cleaner.Cleanable deletion;
    private Language written;

    /**
     * Adds the task to a graph that has none yet.
     *
     * @param arrays its arguments, which must all differ
     * @param dataOffset how many bytes into each array the elements start
     */
    public PrebuiltTask(TaskGraph graph, Program program, List<? extends TornadoNativeArray> arrays, int dataOffset) {
        this.program = program;
        this.dataOffset = dataOffset;
        this.graphName = graph.getTaskGraphName();
        this.arrays = List.copyOf(arrays);
        grid = new WorkerGrid1D(program.groupSize());
        resize(1);
        try {
            file = Files.createTempFile("halfulp", ".kernel").toFile();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        FILES.add(file);
        deletion = CLEANER.register(this, deleting(file));
        var parameters = new AccessorParameters(arrays.size());
        for (int k = 0; k < arrays.size(); k++) {
            // Anything less would make the buffer read-only or write-only for every later graph too.
            parameters.set(k, arrays.get(k), Access.READ_WRITE);
        }
        graph.prebuiltTask(TASK, program.name(), file.toString(), parameters);
    }

    private static Runnable deleting(File file) {
        return () -> {
            file.delete();
            FILES.remove(file);
        };
    }

    /** Writes the source for a back end, and adds the task's grid to a scheduler. */
    public void prepare(Language language, GridScheduler scheduler) {
        if (written == null) {
            write(
                    switch (language) {
                        case OPENCL -> OpenClEmitter.emitForTornado(program, dataOffset);
                        case PTX -> ptx();
                        case CUDA -> CudaSource.emit(program, dataOffset);
                    });
            written = language;
        } else if (written != language) {
            throw new IllegalArgumentException("graph " + graphName + " is in a chain on the " + written
                    + " back end already; make another for " + language);
        }
        scheduler.addWorkerGrid(graphName + "." + TASK, grid);
    }

    /** The grid holds whole groups: TornadoVM would run any other not at all, and go on. */
    public void resize(int groups) {
        grid.setGlobalWork((long) groups * program.groupSize(), 1, 1);
        grid.setLocalWork(program.groupSize(), 1, 1);
    }

    private String ptx() {
        if (DecimalFormatSymbols.getInstance(Locale.getDefault(Locale.Category.FORMAT))
                        .getZeroDigit()
                != '0') {
            throw new DeviceException(
                    "TornadoVM writes the header of PTX in the default locale's digits, which no driver"
                            + " reads; start the JVM with -Duser.extensions=u-nu-latn");
        }
        return PtxEmitter.emitForTornado(program, ptxEntry(), dataOffset);
    }

    /** The name that TornadoVM looks for, which it puts in lower case by the default locale. */
    private String ptxEntry() {
        var name = new StringBuilder((graphName + "_" + TASK)
                .replaceAll("\\P{javaLetterOrDigit}", "_")
                .replaceFirst("^\\d", "_$0"));
        name.append('_').append(program.name());
        arrays.forEach(array -> name.append("_arrays_").append(array.getClass().getSimpleName()));
        String entry = name.toString().toLowerCase(Locale.getDefault());
        if (!entry.matches("\\w+") || graphName.codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
            throw new IllegalArgumentException(
                    "the PTX back end names a kernel after its graph, so that needs a name in ASCII, not " + graphName);
        }
        return entry;
    }

    private void write(String source) {
        try {
            Files.writeString(file.toPath(), source);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private static DeviceException cannotWrite(IOException cause) {
        return new DeviceException("cannot write a kernel to the temporary folder: " + cause, cause);
    }

    @Override
    public void close() {
        deletion.clean();
    }
}
