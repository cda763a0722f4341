package dev.halfulp.internal.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The words that start halfulp afresh, as a user would. */
final class NewProcess {
    private NewProcess() {}

    /** A JVM with the flag that the manual asks a program for, up to its main class. */
    static List<String> java() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"));
    }

    /** The command, by way of its launcher if that is what started this process. */
    static List<String> halfulp() {
        String launcher = System.getProperty("halfulp.launcher");
        return launcher != null
                ? List.of("bash", launcher)
                : Stream.concat(java().stream(), Stream.of(Main.class.getName()))
                        .toList();
    }
}
