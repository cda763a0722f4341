package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.testing.MiniLm;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's examples. The README's are run by {@code scripts/test}, and TornadoVM's by its module. */
class ManualTest {
    private static final String TEXT_MODEL = "all-MiniLM-L6-v2";

    @TempDir
    static Path folder;

    @BeforeAll
    static void unpackTheTextModel() throws IOException {
        MiniLm.folder(folder.resolve(TEXT_MODEL));
    }

    /** Points the paths in some text at the repository's examples, and at the folder of this test. */
    private static String located(String text) {
        return text.replace("/tmp/", folder + "/")
                .replace(TEXT_MODEL, folder.resolve(TEXT_MODEL).toString())
                .replace("examples/", Needs.repository() + "/examples/");
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> pages = Files.list(Needs.repository().resolve("docs"))) {
            return pages.sorted().toList();
        }
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<String> blocks(String language) throws IOException {
        var blocks = new ArrayList<String>();
        for (Path page : pages()) {
            if (!page.endsWith("tornadovm.md")) {
                blocks.addAll(matches("(?s)```" + language + "\n(.*?)```", Files.readString(page)));
            }
        }
        assertFalse(blocks.isEmpty());
        return blocks;
    }

    /** Each block has a device, and each line that prints says in its comment what. */
    @Test
    void theJavaPrintsWhatItsCommentsSay() throws IOException {
        String body = blocks("java").stream()
                .map(block -> "try (Device device = Device.open(\"cpu\")) {\n" + block + "}\n")
                .collect(Collectors.joining());
        Path source = Files.writeString(
                folder.resolve("Manual.java"),
                "import dev.halfulp.*;\nimport dev.halfulp.onnx.*;\nimport dev.halfulp.scoring.*;\nimport dev.halfulp.text.*;\nvoid main() throws Exception {\n"
                        + located(body) + "}\n");
        Subprocess result = Subprocess.run(
                Map.of(), List.of(Subprocess.JAVA, "-cp", System.getProperty("java.class.path"), source.toString()));
        assertEquals(
                matches("IO\\.println.*; +// (.*)", body), result.out().lines().toList(), result.err());
    }

    /** A line of dots stands for any lines. */
    @Test
    void theCommandsPrintWhatFollowsThem() throws IOException {
        for (String example : matches(
                "(?m)^\\$ scripts/halfulp (.*\n(?:[^$].*\n)*)",
                String.join("", blocks("console")).replace("\\\n", ""))) {
            String[] words = Pattern.compile("'[^']*'|\\S+")
                    .matcher(example.lines().findFirst().orElseThrow())
                    .results()
                    .map(MatchResult::group)
                    .map(word -> located(word.replace("'", "")))
                    .toArray(String[]::new);
            String expected = example.lines()
                    .skip(1)
                    .map(line -> line.equals("...") ? "(?s:.*)" : Pattern.quote(line + "\n"))
                    .collect(Collectors.joining());
            String output = Cli.output(words);
            assertTrue(output.matches(expected), example + "printed\n" + output);
        }
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : Stream.concat(
                        pages().stream(), Stream.of(Needs.repository().resolve("README.md")))
                .toList()) {
            for (String link : matches("]\\(([^)#]+)[^)]*\\)", Files.readString(page))) {
                assertTrue(Files.exists(page.resolveSibling(link)), page + " links to " + link);
            }
        }
    }
}
