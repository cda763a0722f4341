package dev.halfulp.checks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the API to that of the release, which is read from the repository's history and not from any file that can be edited. */
class ReleasedApiTest {
    private static final String RELEASE = "41d7ba53b415dce67916eacaac5850530b3a1d5d";

    private static final List<String> MODULES =
            List.of("runtime", "libraries/onnx", "libraries/scoring", "libraries/spark", "libraries/tornadovm");

    private static final String SOURCES = "src/main/java/dev/halfulp";
    private static final Pattern NAMES = Pattern.compile("<(groupId|artifactId|module\\.name)>([^<]*halfulp[^<]*)<");

    @Test
    void everyPromiseOfTheReleaseIsKept(@TempDir Path folder) throws IOException {
        assumeTrue(
                Files.exists(Needs.repository().resolve(".git"))
                        && git("rev-parse", "--is-shallow-repository").equals("false"),
                "the check against the release needs a clone with its history");
        Path archive = folder.resolve("release.zip");
        git("archive", "--output=" + archive, RELEASE);
        try (FileSystem release = FileSystems.newFileSystem(archive)) {
            Set<String> broken = promises(release.getPath("/"));
            assertTrue(broken.containsAll(List.of(
                    "dev.halfulp.Expr.log(dev.halfulp.Accuracy) returns dev.halfulp.Expr and throws []",
                    "dev.halfulp.tornado.ExactGraph is a uk.ac.manchester.tornado.api.TaskGraph",
                    "Model.java has the artifactId halfulp-onnx",
                    "OnnxTransformer.java has the artifactId halfulp-spark",
                    "VectorIndex.java has the artifactId halfulp-scoring")));
            broken.removeAll(promises(Needs.repository()));
            assertEquals(Set.of(), broken);
        }
    }

    @Test
    void everythingPublicHasJavadoc() throws IOException {
        List<Path> sources = new ArrayList<>(publicSources(Needs.repository().resolve("runtime")));
        try (Stream<Path> libraries = Files.list(Needs.repository().resolve("libraries"))) {
            for (Path library : libraries.toList()) {
                sources.addAll(publicSources(library));
            }
        }
        assertEquals(List.of(), new PublicApi(sources).undocumented);
    }

    /**
     * The promises of the public types of the released modules, among them the names by which a build finds each type.
     */
    private static Set<String> promises(Path root) throws IOException {
        var promises = new TreeSet<String>();
        var sources = new ArrayList<Path>();
        for (String module : MODULES) {
            String pom =
                    Files.readString(root.resolve(module).resolve("pom.xml")).replaceAll("(?s)<dependencies>.*", "");
            for (Path source : publicSources(root.resolve(module))) {
                sources.add(source);
                if (Files.readString(source).contains("\npublic ")) {
                    NAMES.matcher(pom)
                            .results()
                            .forEach(name -> promises.add(
                                    source.getFileName() + " has the " + name.group(1) + " " + name.group(2)));
                }
            }
        }
        promises.addAll(new PublicApi(sources).promises);
        return promises;
    }

    private static List<Path> publicSources(Path module) throws IOException {
        Path top = module.resolve(SOURCES);
        try (Stream<Path> files = Files.walk(top)) {
            return files.filter(file -> file.toString().endsWith(".java") && !file.startsWith(top.resolve("internal")))
                    .toList();
        }
    }

    private static String git(String... arguments) {
        var command = new ArrayList<>(List.of("git", "-C", Needs.repository().toString()));
        command.addAll(List.of(arguments));
        Subprocess result = Subprocess.run(Map.of(), command);
        assertEquals(0, result.status(), result.err());
        return result.out().strip();
    }
}
