package dev.halfulp.internal.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.cpu.codegen.os.Native;
import dev.halfulp.internal.cpu.codegen.os.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * The command's arguments as they were typed on Windows. Java's launcher there turns each character outside the system's code page
 * into a question mark, and takes the * of a formula for a pattern of file names.
 */
@SuppressWarnings("restricted")
final class WindowsArguments {
    private WindowsArguments() {}

    /** Takes the arguments that Java has passed. */
    static String[] restore(String[] passed) {
        return OperatingSystem.isWindows() ? afterTheJar(commandLine(), passed) : passed;
    }

    /** A JVM that was not started on a jar keeps what it has passed. */
    static String[] afterTheJar(List<String> words, String[] passed) {
        int option = words.indexOf("-jar");
        return option < 0 ? passed : words.stream().skip(option + 2L).toArray(String[]::new);
    }

    private static List<String> commandLine() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            long line = call("kernel32", "GetCommandLineW", 0, 0);
            // The few bytes of this list stay allocated.
            MemorySegment list = MemorySegment.ofAddress(call("shell32", "CommandLineToArgvW", line, count.address()))
                    .reinterpret(count.get(JAVA_INT, 0) * ADDRESS.byteSize());
            return list.elements(ADDRESS)
                    .map(word ->
                            word.get(ADDRESS, 0).reinterpret(Long.MAX_VALUE).getString(0, StandardCharsets.UTF_16LE))
                    .toList();
        }
    }

    private static long call(String library, String name, long first, long second) {
        return Native.call(
                SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow(name), first, second, 0, 0, 0);
    }
}
