package dev.halfulp.internal.bench.cold;

import dev.halfulp.internal.toolchain.ToolException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/**
 * A process that has succeeded: its wall time from start to exit, and its standard output.
 *
 * @param bytes the most memory that it was seen to hold, apart from mapped files; 0 unless the system is Linux
 */
record Run(double seconds, long bytes, String output) {
    private static final int POLL_MILLISECONDS = 50;

    /** Standard error goes to a log, whose last line says why a process has failed. */
    static Run of(List<String> command, Map<String, String> environment, Path log) {
        Path output = log.resolveSibling(log.getFileName() + ".out");
        var builder = new ProcessBuilder(command).redirectError(log.toFile()).redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        try {
            long start = System.nanoTime();
            Process process = builder.start();
            long bytes = 0;
            while (!process.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
                bytes = Math.max(bytes, bytesHeldBy(process));
            }
            double seconds = (double) (System.nanoTime() - start) / 1e9;
            if (process.exitValue() != 0) {
                String cause = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                        .lines()
                        .reduce((_, last) -> last)
                        .orElse("status " + process.exitValue());
                throw new ToolException(command.getFirst() + " failed: " + cause);
            }
            return new Run(seconds, bytes, Files.readString(output));
        } catch (IOException e) {
            throw new ToolException("cannot run " + command.getFirst() + ": " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ToolException("interrupted while " + command.getFirst() + " ran");
        }
    }

    private static long bytesHeldBy(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("RssAnon:"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException _) {
            // It has just ended, or the system has no such file.
            return 0;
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
