package dev.halfulp.internal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** Starts the command. */
public final class Main {
    /** Formulas are walked by recursion, and a long chain of operators is a deep tree. */
    private static final long STACK_BYTES = 64 << 20;

    private Main() {}

    public static void main(String[] args) {
        loadVectorModule();
        // System.out would hide a full disk or a closed pipe.
        var console = new Console(new FileOutputStream(FileDescriptor.out), System.err);
        // Whatever a library prints is no result.
        System.setOut(System.err);
        Thread.ofPlatform().name("halfulp").stackSize(STACK_BYTES).start(() -> System.exit(Halfulp.run(console, args)));
    }

    /** With {@code --add-modules} the JVM would print a warning on every run, and start without its class archive. */
    private static void loadVectorModule() {
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, "jdk.incubator.vector");
        } catch (ReflectiveOperationException _) {
            // The cpu device runs without the module, and says what to do.
        }
    }
}
