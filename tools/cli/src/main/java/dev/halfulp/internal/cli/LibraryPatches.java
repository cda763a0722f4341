package dev.halfulp.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.ClassDesc;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.xerial.snappy.OSInfo;

/** A build step that takes work out of the start-up of the command's libraries. It can be repeated. */
final class LibraryPatches {
    private static final ClassFile FILES = ClassFile.of(
            ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
            ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())
                            .cached()));

    private LibraryPatches() {}

    /** Takes the folder of the jars, which are also on the class path. */
    static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        rewrite(folder, "picocli-*.jar", LibraryPatches::addStackMaps);
        rewrite(folder, "hardwood-core-*.jar", LibraryPatches::unregisterEvent);
        unpackSnappy(folder);
    }

    /** The JDK's ahead-of-time cache leaves out a class that is too old to have stack maps. */
    private static Optional<ClassTransform> addStackMaps(ClassModel model) {
        if (model.majorVersion() >= ClassFile.JAVA_6_VERSION) {
            return Optional.empty();
        }
        return Optional.of(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen((builder, element) -> builder.with(
                        element instanceof ClassFileVersion
                                ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                                : element)));
    }

    /** The first event class that registers itself sets up the flight recorder, even if nothing is to be recorded. */
    private static Optional<ClassTransform> unregisterEvent(ClassModel model) {
        if (!model.superclass().orElseThrow().name().equalsString("jdk/jfr/Event")) {
            return Optional.empty();
        }
        var unregistered = RuntimeVisibleAnnotationsAttribute.of(
                Annotation.of(ClassDesc.of("jdk.jfr.Registered"), AnnotationElement.ofBoolean("value", false)));
        return Optional.of(ClassTransform.dropping(RuntimeVisibleAnnotationsAttribute.class::isInstance)
                .andThen(ClassTransform.endHandler(builder -> builder.with(unregistered))));
    }

    /** Snappy would copy its native library to the temporary folder in every run. The launcher points it here. */
    private static void unpackSnappy(Path folder) throws IOException {
        String name = System.mapLibraryName("snappyjava");
        try (InputStream library = OSInfo.class.getResourceAsStream(
                "native/" + OSInfo.getNativeLibFolderPathForCurrentOS() + "/" + name)) {
            if (library != null) {
                Files.copy(library, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    /** Changes a copy, since this JVM has the jar open. */
    private static void rewrite(Path folder, String glob, Function<ClassModel, Optional<ClassTransform>> patch)
            throws IOException {
        Path jar;
        try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, glob)) {
            jar = matches.iterator().next();
        }
        Path draft = Files.copy(jar, folder.resolveSibling("patched.jar"), StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem contents = FileSystems.newFileSystem(draft);
                Stream<Path> entries = Files.walk(contents.getPath("/"))) {
            for (Path entry :
                    entries.filter(each -> each.toString().endsWith(".class")).toList()) {
                ClassModel model = FILES.parse(entry);
                Optional<ClassTransform> transform = model.isModuleInfo() ? Optional.empty() : patch.apply(model);
                if (transform.isPresent()) {
                    Files.write(entry, FILES.transformClass(model, transform.get()));
                }
            }
        }
        Files.move(draft, jar, StandardCopyOption.REPLACE_EXISTING);
    }
}
