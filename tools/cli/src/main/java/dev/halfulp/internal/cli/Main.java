package dev.halfulp.internal.cli;

import dev.halfulp.internal.cpu.CpuBackend;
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
            // Opening the device reports whatever fails here.
            Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).start(CpuBackend::prepare);
        }
        // System.out would hide a full disk or a closed pipe.
        var console = new Console(new FileOutputStream(FileDescriptor.out), System.err);
        // Whatever a library prints is no result.
        System.setOut(System.err);
        Thread.ofPlatform()
                .name("halfulp")
                .stackSize(STACK_BYTES)
                .start(() -> System.exit(rehearses ? Rehearsal.run() : Halfulp.run(console, args)));
    }
}
