package dev.halfulp.internal.cli;

import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.formats.parquet.ParquetRows;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.Set;

/** Starts the command. */
public final class Main {
    /** Formulas are walked by recursion, and a long chain of operators is a deep tree. */
    private static final long STACK_BYTES = 64 << 20;

    /** The commands that users wait for. */
    private static final Set<String> JOBS = Set.of("eval", "index", "knn", "predict", "run");

    private Main() {}

    public static void main(String[] passed) {
        String[] args = WindowsArguments.restore(passed);
        boolean rehearses = Boolean.getBoolean(Rehearsal.PROPERTY);
        if (rehearses || (args.length > 0 && JOBS.contains(args[0]))) {
            // Linking the first native call takes as long as reading the command line, so the two overlap.
            inBackground(CpuBackend::prepare);
            if (rehearses || readsParquet(args)) {
                inBackground(ParquetRows::prepare);
            }
        }
        // System.out would hide a full disk or a closed pipe.
        var console = new Console(new FileOutputStream(FileDescriptor.out), System.err);
        // Whatever a library prints is no result.
        System.setOut(System.err);
        Thread.ofPlatform()
                .name("halfulp")
                .stackSize(STACK_BYTES)
                .start(() -> end(rehearses ? Rehearsal.run() : Halfulp.run(console, args)));
    }

    /** The command does the same work again if it needs it, and reports whatever has failed here. */
    private static void inBackground(Runnable preparation) {
        Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).start(preparation);
    }

    private static boolean readsParquet(String[] args) {
        for (int k = 1; k < args.length; k++) {
            if (args[k].endsWith(".parquet") && !args[k - 1].equals("-o")) {
                return true;
            }
        }
        return false;
    }

    /** {@link System#exit} opens every jar in search of a logger, so a JVM that will end by itself with status 0 is left to. */
    private static void end(int status) {
        if (status != ExitStatus.DONE || hasOtherUserThreads()) {
            System.exit(status);
        }
    }

    /** Whether a library has left a thread that would keep the JVM alive. The launcher's own only waits for the others. */
    private static boolean hasOtherUserThreads() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!thread.isDaemon()
                    && !thread.equals(Thread.currentThread())
                    && !thread.getName().equals("DestroyJavaVM")) {
                return true;
            }
        }
        return false;
    }
}
