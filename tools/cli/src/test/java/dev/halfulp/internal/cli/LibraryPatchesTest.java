package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.hardwood.jfr.FileOpenedEvent;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.Registered;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class LibraryPatchesTest {
    @Test
    void patchesCanBeRepeated(@TempDir Path build) throws Exception {
        Path folder = Files.createDirectory(build.resolve("lib"));
        Path picocli = copyJarOf(CommandLine.class, folder);
        Path hardwood = copyJarOf(FileOpenedEvent.class, folder);
        for (int time = 0; time < 2; time++) {
            LibraryPatches.main(new String[] {folder.toString()});
            assertEquals(ClassFile.JAVA_8_VERSION, versionOf(picocli, "picocli/CommandLine.class"));
            try (var loader =
                    new URLClassLoader(new URL[] {hardwood.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
                assertFalse(loader.loadClass(FileOpenedEvent.class.getName())
                        .getAnnotation(Registered.class)
                        .value());
            }
            assertTrue(Files.size(folder.resolve(System.mapLibraryName("snappyjava"))) > 0);
        }
    }

    private static Path copyJarOf(Class<?> type, Path folder) throws Exception {
        Path jar =
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        return Files.copy(jar, folder.resolve(jar.getFileName()));
    }

    private static int versionOf(Path jar, String entry) throws IOException {
        try (FileSystem contents = FileSystems.newFileSystem(jar)) {
            return ClassFile.of().parse(contents.getPath(entry)).majorVersion();
        }
    }
}
