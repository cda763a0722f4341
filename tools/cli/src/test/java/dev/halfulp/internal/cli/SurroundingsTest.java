package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command as a process of its own, on a machine that lets it down. */
class SurroundingsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeAnInputThatNoPipeHolds() throws IOException {
        Files.writeString(folder.resolve("x.csv"), "1.5\n".repeat(50_000));
    }

    /** Runs a line of bash in the folder, where {@code halfulp} is the command. */
    private Subprocess shell(String line, String... flags) {
        var all = new ArrayList<>(List.of("-XX:-UsePerfData"));
        all.addAll(List.of(flags));
        var command = new ArrayList<>(List.of(
                "bash",
                "-c",
                "set -o pipefail; cd \"$0\"; java=(\"$@\"); halfulp() { \"${java[@]}\" \"$@\"; }; " + line,
                folder.toString()));
        command.addAll(Subprocess.javaCommand(all, Main.class));
        return Subprocess.run(Map.of("LC_ALL", "C"), command);
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "brotli"})
    void aCodecThatCannotBeUnpackedIsNotBlamedOnTheFile(String codec) throws IOException {
        try (InputStream sample = getClass().getResourceAsStream("/parquet/" + codec + ".parquet")) {
            Files.copy(sample, folder.resolve("x.parquet"));
        }
        assertEquals(
                new Subprocess(
                        2,
                        "",
                        "halfulp: x.parquet: its codec " + codec.toUpperCase(Locale.ROOT)
                                + " has no native code for this platform, or cannot run it from the temporary folder /proc; name another with"
                                + " HALFULP_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER\n"),
                shell("halfulp eval x x=x.parquet --device cpu", "-Djava.io.tmpdir=/proc"));
    }

    @Test
    void aFullDiskUnderStandardOutputIsAnError() {
        assertEquals(
                new Subprocess(2, "", "halfulp: standard output: No space left on device\n"),
                shell("halfulp eval x x=x.csv --device cpu >/dev/full"));
    }

    @Test
    void anOutputThatCannotGrowLeavesTheInputThatItWasToReplace() throws IOException {
        assertEquals(
                new Subprocess(2, "", "halfulp: x.csv: File too large\n"),
                shell("ulimit -f 16; halfulp eval x+1 x=x.csv --device cpu -o x.csv"));
        assertEquals("1.5\n".repeat(50_000), Files.readString(folder.resolve("x.csv")));
        assertEquals(Set.of("x.csv"), Set.of(folder.toFile().list()));
    }

    @Test
    void aClosedPipeEndsTheRunQuietly() {
        assertEquals(new Subprocess(2, "2.5\n", ""), shell("halfulp eval x+1 x=x.csv --device cpu | head -1"));
    }

    /** A home inside a file cannot be written to even by root. */
    @Test
    void aReadOnlyHomeAndOneProcessorAreEnough() {
        Path home = folder.resolve("x.csv/home");
        Subprocess result = shell(
                "unset XDG_CACHE_HOME; HOME=$0/x.csv/home halfulp eval 'sum(x)' x=x.csv",
                "-Duser.home=" + home,
                "-XX:ActiveProcessorCount=1");
        assertEquals(List.of(0, "75000.0\n"), List.of(result.status(), result.out()), result.err());
    }

    /** NVIDIA's driver finds a kernel in its cache by the text, and so does our cache for OpenCL. */
    @Test
    void aKernelHasTheSameTextInEveryRun() {
        for (String target : List.of("ptx:sm_90", "opencl:gfx90a")) {
            String expression = "sum(exp(x)*log10(y)+sin(x*y))";
            assertEquals(
                    Cli.output("emit", expression, "--target", target),
                    shell("halfulp emit '" + expression + "' --target " + target)
                            .out());
        }
    }

    @Test
    void aSearchMayReplaceItsOwnBase() throws IOException {
        String file =
                Files.writeString(folder.resolve("rows.csv"), "1.0,0\n0,2\n").toString();
        Cli.output("knn", "--base", file, "--queries", file, "-k", "1", "--metric", "dot", "-o", file);
        assertEquals("query,rank,id,score\n0,0,0,1.0\n1,0,1,4.0\n", Files.readString(Path.of(file)));
    }

    @Test
    void everyCommandHasHelpWithAnExample() {
        List<String> commands =
                List.of(Cli.run().err().replaceAll(".*: |;.*\n", "").split(", "));
        assertTrue(commands.contains("gpu-check"), commands::toString);
        for (String command : commands) {
            assertTrue(Cli.output(command, "--help").contains("\n  halfulp " + command), command);
        }
        assertFalse(Cli.output("--version").isBlank());
    }
}
