package dev.halfulp.internal.cli;

/** Loads the Vector API late. With {@code --add-modules} the JVM would warn on every run, and start without its cache. */
final class VectorModule {
    private VectorModule() {}

    static void load() {
        // The cache cannot hold classes of a module that is loaded late.
        if (Boolean.getBoolean(Rehearsal.PROPERTY)) {
            return;
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, "jdk.incubator.vector");
        } catch (ReflectiveOperationException _) {
            // The cpu device runs without the module, and says what to do.
        }
    }
}
