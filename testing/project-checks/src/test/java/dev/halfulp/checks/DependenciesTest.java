package dev.halfulp.checks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Dependencies point one way. The sources are read, so that a module is checked even where it cannot be built. */
class DependenciesTest {
    private static final Pattern PACKAGE = Pattern.compile("(?m)^package ([\\w.]+);");
    private static final Pattern MODULE_NAME = Pattern.compile("<module\\.name>([^<]+)<");
    private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+)(?:\\s+to([^;]+))?;");

    /** A class of ours, imported or named in full. The public exceptions are the one thing that every layer may use. */
    private static final Pattern USE =
            Pattern.compile("(dev\\.halfulp(?:\\.[a-z]\\w*)*)\\.(?!Device\\w*Exception)[A-Z]");

    private static final Pattern COMMENT_OR_STRING = Pattern.compile("(?s)/\\*.*?\\*/|//[^\\n]*|\"[^\"\\n]*\"");

    /** The folder of each package's module, and the other packages that it uses. */
    private static final Map<String, Path> MODULES = new TreeMap<>();

    private static final Map<String, Set<String>> USES = new TreeMap<>();

    @BeforeAll
    static void readSources() throws IOException {
        for (Path module : modules()) {
            try (Stream<Path> files = Files.walk(module.resolve("src/main/java"))) {
                for (Path file :
                        files.filter(each -> each.toString().endsWith(".java")).toList()) {
                    String code =
                            COMMENT_OR_STRING.matcher(Files.readString(file)).replaceAll("");
                    PACKAGE.matcher(code).results().map(found -> found.group(1)).forEach(name -> {
                        MODULES.put(name, module);
                        Set<String> used = USES.computeIfAbsent(name, _ -> new TreeSet<>());
                        USE.matcher(code).results().forEach(use -> used.add(use.group(1)));
                        used.remove(name);
                    });
                }
            }
        }
        assertTrue(USES.get("dev.halfulp.tornado").contains("dev.halfulp"));
    }

    private static List<Path> modules() throws IOException {
        try (Stream<Path> folders = Files.walk(Needs.repository(), 2)) {
            return folders.filter(
                            folder -> Files.isDirectory(folder.resolve("src/main/java")) && !isIn("examples", folder))
                    .toList();
        }
    }

    private static boolean isIn(String folder, Path module) {
        return module.startsWith(Needs.repository().resolve(folder));
    }

    @Test
    void noPackagesFormACycle() {
        var remaining = new TreeSet<>(USES.keySet());
        for (int before = 0; before != remaining.size(); ) {
            Set<String> all = Set.copyOf(remaining);
            before = all.size();
            remaining.removeIf(name -> Collections.disjoint(USES.get(name), all)
                    || all.stream().noneMatch(user -> USES.get(user).contains(name)));
        }
        assertEquals(Set.of(), remaining);
    }

    @Test
    void nothingOutsideTheToolsUsesThem() {
        USES.forEach((name, used) -> used.forEach(other -> assertTrue(
                isIn("tools", MODULES.get(name)) || !isIn("tools", MODULES.get(other)), name + " uses " + other)));
    }

    /** The compiler checks this only for a module that has a descriptor of its own. */
    @Test
    void aModuleExportsEachPackageToThoseThatUseIt() throws IOException {
        var missing = new TreeSet<String>();
        for (Map.Entry<String, Set<String>> uses : USES.entrySet()) {
            Path user = MODULES.get(uses.getKey());
            String name = MODULE_NAME
                    .matcher(Files.readString(user.resolve("pom.xml")))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
            for (String used : uses.getValue()) {
                Path descriptor = MODULES.get(used).resolve("src/main/java/module-info.java");
                if (!MODULES.get(used).equals(user) && Files.exists(descriptor) && !exports(descriptor, used, name)) {
                    missing.add(used + " to " + name);
                }
            }
        }
        assertEquals(Set.of(), missing);
    }

    private static boolean exports(Path descriptor, String exported, String module) throws IOException {
        return EXPORT.matcher(Files.readString(descriptor))
                .results()
                .filter(export -> export.group(1).equals(exported))
                .anyMatch(export -> export.group(2) == null
                        || List.of(export.group(2).split("[\\s,]+")).contains(module));
    }
}
