package dev.halfulp.testing;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A program that relies on the JVM's signal handlers. Make one in a child JVM, before anything loads a driver. */
public final class HostProgram {
    private static final String SURVIVED = "the host program survived";

    private static volatile int zero;
    private static volatile int[] nothing;

    private final Map<Integer, Long> handlers = handlers();

    /** Fails if some step has changed a handler, or Java's own exceptions no longer arise. */
    public void checkAfter(String step) {
        assertEquals(handlers, handlers(), "the signal handlers after " + step);
        assertThrows(ArithmeticException.class, () -> System.out.println(7 / zero), step);
        assertThrows(NullPointerException.class, () -> System.out.println(nothing.length), step);
    }

    /** Sends this process the signals that suspend a thread and ask for a thread dump. */
    public void finish() throws InterruptedException {
        for (String signal : List.of("USR2", "QUIT")) {
            String kill = "kill -s " + signal + " " + ProcessHandle.current().pid();
            assertEquals(0, Subprocess.run(Map.of(), List.of("sh", "-c", kill)).status());
        }
        // Another thread prints the dump.
        Thread.sleep(500);
        checkAfter("SIGUSR2 and SIGQUIT");
        System.out.println(SURVIVED);
    }

    /** Checks, in the parent, how such a program ended. */
    public static void assertSurvived(Subprocess child) {
        assertEquals(0, child.status(), child.err());
        assertTrue(child.out().contains("Full thread dump") && child.out().contains(SURVIVED), child.out());
    }

    /** The address of each signal's handler, which is the first field of {@code struct sigaction}. */
    @SuppressWarnings("restricted")
    private static Map<Integer, Long> handlers() {
        Linker linker = Linker.nativeLinker();
        MethodHandle sigaction = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("sigaction"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
        var found = new TreeMap<Integer, Long>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment action = arena.allocate(256, Long.BYTES);
            for (int signal = 1; signal < 32; signal++) {
                assertEquals(0, (int) sigaction.invokeExact(signal, MemorySegment.NULL, action));
                found.put(signal, action.get(JAVA_LONG, 0));
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        return found;
    }
}
