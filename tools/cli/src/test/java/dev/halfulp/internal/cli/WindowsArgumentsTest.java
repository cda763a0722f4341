package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class WindowsArgumentsTest {
    private static final String[] PASSED = {"eval", "x=??.csv"};

    @Test
    void theArgumentsAreThoseAfterTheJar() {
        List<String> typed = List.of("java.exe", "@jvm.options", "-jar", "halfulp.jar", "eval", "x=日本.csv", "-jar");
        assertArrayEquals(new String[] {"eval", "x=日本.csv", "-jar"}, WindowsArguments.afterTheJar(typed, PASSED));
    }

    @Test
    void withoutAJarTheyStayAsPassed() {
        List<String> typed = List.of("java.exe", "-cp", "halfulp.jar", Main.class.getName(), "eval", "x=日本.csv");
        assertArrayEquals(PASSED, WindowsArguments.afterTheJar(typed, PASSED));
    }
}
