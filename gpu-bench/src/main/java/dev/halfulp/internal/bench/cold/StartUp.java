package dev.halfulp.internal.bench.cold;

import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** The shortest commands, beside a Java program that prints a word. */
public final class StartUp {
    /** The peer. */
    static final class Word {
        private Word() {}

        static void main() {
            System.out.println("word");
        }
    }

    private StartUp() {}

    /** Takes the {@code java} command, and the words that start ours. */
    public static Section run(String java, List<String> halfulp, String device, boolean quick) {
        int rounds = quick ? 1 : 21;
        var section = Section.of(
                "start_up",
                "Start-up beside a Java program that prints a word",
                "Milliseconds from the start of a process to its exit, as medians of " + rounds
                        + " runs in which the two sides take turns.",
                "work",
                "halfulp",
                "Java",
                "ratio");
        try (var workspace = new Workspace()) {
            workspace.write("small.csv", "0.5\n0.25\n0.125\n0.125\n");
            List<String> peer = List.of(java, "-cp", jarOfPeer(workspace).toString(), Word.class.getName());
            List<String> eval =
                    List.of("eval", "-sum(p*log(p))", "p=" + workspace.path("small.csv"), "--device", device);
            for (List<String> words : List.of(List.of("--version"), eval)) {
                List<String> command =
                        Stream.concat(halfulp.stream(), words.stream()).toList();
                var ours = new ArrayList<Run>();
                var theirs = new ArrayList<Run>();
                for (int round = 0; round < rounds; round++) {
                    ours.add(Run.of(command, Map.of(), workspace.path("log")));
                    theirs.add(Run.of(peer, Map.of(), workspace.path("log")));
                }
                double time = 1e3 * Run.median(ours, Run::seconds);
                double peerTime = 1e3 * Run.median(theirs, Run::seconds);
                section.add(words.getFirst(), time, peerTime, time / peerTime);
            }
        }
        return section;
    }

    /** On our own class path the peer would pay for opening our libraries. */
    private static Path jarOfPeer(Workspace workspace) {
        Path jar = workspace.path("word.jar");
        String entry = Word.class.getName().replace('.', '/') + ".class";
        try (InputStream code = Word.class.getResourceAsStream("/" + entry);
                var out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry(entry));
            code.transferTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return jar;
    }
}
