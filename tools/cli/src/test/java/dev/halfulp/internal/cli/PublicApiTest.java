package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.source.util.JavacTask;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** What is public stays supported, so it changes only together with its list. */
class PublicApiTest {
    private static final List<String> FOLDERS =
            List.of("runtime/src/main/java/dev/halfulp", "libraries/scoring/src/main/java/dev/halfulp/scoring");

    @Test
    void everythingPublicIsListedAndHasJavadoc() throws IOException {
        var sources = new ArrayList<Path>();
        for (String folder : FOLDERS) {
            try (Stream<Path> files = Files.list(Needs.repository().resolve(folder))) {
                files.filter(Files::isRegularFile).forEach(sources::add);
            }
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            var task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
            var members = new ArrayList<Element>();
            task.analyze().forEach(type -> addIfPublic(type, members));
            Elements elements = task.getElements();
            members.removeIf(member -> member.getEnclosingElement().getKind() == ElementKind.ENUM
                    && member.getSimpleName().toString().matches("values|valueOf"));
            assertEquals(
                    List.of(),
                    members.stream()
                            .filter(member -> elements.getDocComment(member) == null
                                    && !member.toString().equals("toString()"))
                            .toList());
            assertEquals(
                    Files.readAllLines(Needs.repository().resolve("tools/cli/src/test/public-api.txt")),
                    members.stream().map(PublicApiTest::describe).sorted().toList());
        }
    }

    private static void addIfPublic(Element element, List<Element> members) {
        if (element.getModifiers().contains(Modifier.PUBLIC)
                || element.getModifiers().contains(Modifier.PROTECTED)) {
            members.add(element);
            element.getEnclosedElements().forEach(member -> addIfPublic(member, members));
        }
    }

    private static String describe(Element member) {
        String text = member instanceof TypeElement type
                ? type + " : " + type.getSuperclass() + " " + type.getInterfaces()
                : member.getEnclosingElement() + "." + member + " : "
                        + (member.getModifiers().contains(Modifier.STATIC) ? "static " : "")
                        + member.asType().toString().replaceAll(".*\\)", "");
        return text.replaceAll("\\b[a-z]+\\.", "").strip();
    }
}
