package dev.halfulp.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.halfulp.internal.toolchain.Tool;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Another processor, under qemu-user. It shows that instructions are right. It cannot show speed, a missing flush of the instruction
 * cache, or a reliance on the order of memory.
 */
public enum Emulator {
    /** AArch64 with no dot products. */
    CORTEX_A72("cortex-a72"),
    /** With sdot. */
    NEOVERSE_N1("neoverse-n1"),
    /** With smmla. Pointer authentication is emulated with a quick hash. */
    NEOVERSE_N2("neoverse-n2,pauth-impdef=on"),
    /** AVX2 without VNNI. */
    HASWELL("Haswell"),
    /** No AVX at all. */
    NEHALEM("Nehalem");

    /** Whether this JVM is emulated and has been asked to keep its sweeps short. */
    public static final boolean IS_BRIEF = Boolean.getBoolean("halfulp.brief");

    private final String model;

    Emulator(String model) {
        this.model = model;
    }

    /** Runs a class of this test run in an emulated JVM. The optimizing compiler would cost such a short job more than it wins. */
    public Subprocess java(boolean brief, Class<?> main, String... arguments) {
        var flags = List.of(
                "-ea",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dhalfulp.brief=" + brief,
                "-Dhalfulp.root=" + Needs.repository());
        var command = new ArrayList<>(Subprocess.javaCommand(flags, main, arguments));
        if (this == HASWELL || this == NEHALEM) {
            Needs.tools(Tool.QEMU_X86);
            command.addAll(0, List.of(Tool.QEMU_X86.require().toString(), "-cpu", model));
        } else {
            Needs.tools(Tool.QEMU_AARCH64, Tool.ARM_JAVA);
            Path qemu = Tool.QEMU_AARCH64.require();
            command.set(0, Tool.ARM_JAVA.require().toString());
            command.addAll(
                    0,
                    List.of(
                            qemu.toString(),
                            "-cpu",
                            model,
                            "-L",
                            qemu.getParent().getParent().getParent().toString()));
        }
        return Subprocess.run(Map.of(), command);
    }

    /** Runs some classes of tests, and fails unless one passes and none fails. A brief run leaves out those tagged full. */
    public void assertPasses(boolean brief, Class<?>... tests) {
        Subprocess result =
                java(brief, Runner.class, Stream.of(tests).map(Class::getName).toArray(String[]::new));
        assertEquals(0, result.status(), result.out() + result.err());
    }

    static final class Runner {
        private Runner() {}

        static void main(String[] tests) {
            var request = LauncherDiscoveryRequestBuilder.request();
            Stream.of(tests).forEach(name -> request.selectors(selectClass(name)));
            if (IS_BRIEF) {
                request.filters(TagFilter.excludeTags("full"));
            }
            var listener = new SummaryGeneratingListener();
            LauncherFactory.create().execute(request.build(), listener);
            TestExecutionSummary summary = listener.getSummary();
            summary.printFailuresTo(new PrintWriter(System.out, true, StandardCharsets.UTF_8), 12);
            System.exit(summary.getTotalFailureCount() == 0 && summary.getTestsSucceededCount() > 0 ? 0 : 1);
        }
    }
}
