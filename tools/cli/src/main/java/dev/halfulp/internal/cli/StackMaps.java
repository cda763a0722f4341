package dev.halfulp.internal.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/**
 * A build step that adds stack maps to the classes of a jar. picocli is compiled for Java 5, and the JDK's ahead-of-time
 * cache leaves out any class that is too old to have them.
 */
final class StackMaps {
    private static final ClassTransform UPGRADE = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((builder, element) -> builder.with(
                    element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element));

    private StackMaps() {}

    /** Takes a jar, which is also on the class path, and where to put the new one. */
    static void main(String[] arguments) throws IOException {
        ClassFile files = ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(
                        ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())
                                .cached()));
        try (FileSystem jar = FileSystems.newFileSystem(
                        Files.copy(Path.of(arguments[0]), Path.of(arguments[1]), StandardCopyOption.REPLACE_EXISTING));
                Stream<Path> entries = Files.walk(jar.getPath("/"))) {
            for (Path entry :
                    entries.filter(each -> each.toString().endsWith(".class")).toList()) {
                ClassModel old = files.parse(entry);
                if (old.majorVersion() < ClassFile.JAVA_6_VERSION) {
                    Files.write(entry, files.transformClass(old, UPGRADE));
                }
            }
        }
    }
}
