package dev.halfulp.internal.bench.cold;

import dev.halfulp.internal.toolchain.ToolException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A process that has succeeded: its wall time from start to exit, and its standard output. */
record Run(double seconds, String output) {
    /** Standard error goes to a log, whose last line says why a process has failed. */
    static Run of(List<String> command, Map<String, String> environment, Path log) {
        var builder = new ProcessBuilder(command).redirectError(log.toFile());
        builder.environment().putAll(environment);
        try {
            long start = System.nanoTime();
            Process process = builder.start();
            byte[] output = process.getInputStream().readAllBytes();
            if (process.waitFor() != 0) {
                String cause = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                        .lines()
                        .reduce((_, last) -> last)
                        .orElse("status " + process.exitValue());
                throw new ToolException(command.getFirst() + " failed: " + cause);
            }
            return new Run((double) (System.nanoTime() - start) / 1e9, new String(output, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new ToolException("cannot run " + command.getFirst() + ": " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ToolException("interrupted while " + command.getFirst() + " ran");
        }
    }

    /** The median of some figure of an odd number of runs. */
    static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
        return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
    }

    /** One of the numbers that it printed, a line each. */
    double number(int line) {
        return Double.parseDouble(output.lines().toList().get(line));
    }
}
