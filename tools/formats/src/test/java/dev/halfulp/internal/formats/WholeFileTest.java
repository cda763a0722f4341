package dev.halfulp.internal.formats;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeFileTest {
    @TempDir
    Path folder;

    @Test
    void aFullDiskLeavesTheOldFileAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "old");
        var failure = assertThrows(
                FormatException.class,
                () -> WholeFile.write(file, out -> {
                    out.write(new byte[10]);
                    throw new IOException("No space left on device");
                }));
        assertEquals(file + ": No space left on device", failure.getMessage());
        assertEquals("old", Files.readString(file));
        assertArrayEquals(new String[] {"out.csv"}, folder.toFile().list());
    }

    @Test
    void linksAndPermissionsSurvive() throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        WholeFile.write(Files.createSymbolicLink(folder.resolve("link.csv"), file), out -> out.write('n'));
        assertEquals("n", Files.readString(file));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    }
}
