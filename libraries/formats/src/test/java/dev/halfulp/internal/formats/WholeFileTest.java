package dev.halfulp.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeFileTest {
    @TempDir
    Path folder;

    @Test
    void aLargeFileIsReplacedWhole() throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "old");
        var contents = new byte[20 << 20];
        new SplittableRandom(1).nextBytes(contents);
        WholeFile.write(file, out -> {
            for (int at = 0; at < contents.length; at += 1 << 20) {
                out.write(contents, at, 1 << 20);
            }
        });
        assertArrayEquals(contents, Files.readAllBytes(file));
    }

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

    @Test
    void aDanglingLinkIsWrittenThrough() throws IOException {
        Files.createDirectory(folder.resolve("results"));
        Files.createSymbolicLink(folder.resolve("second.csv"), Path.of("results/out.csv"));
        Path link = Files.createSymbolicLink(folder.resolve("first.csv"), Path.of("second.csv"));
        WholeFile.write(link, out -> out.write('n'));
        assertTrue(Files.isSymbolicLink(link));
        assertEquals("n", Files.readString(folder.resolve("results/out.csv")));

        Path loop = Files.createSymbolicLink(folder.resolve("loop.csv"), Path.of("loop.csv"));
        assertThrows(FormatException.class, () -> WholeFile.write(loop, out -> out.write('n')));
    }

    @Test
    void everyNameOfAFileGetsTheContents() throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "old");
        Path other = Files.createLink(folder.resolve("other.csv"), file);
        for (String contents : List.of("much longer", "short")) {
            WholeFile.write(file, out -> out.write(contents.getBytes(UTF_8)));
            assertEquals(contents, Files.readString(other));
        }
        assertEquals(2, folder.toFile().list().length);
    }

    @Test
    void rootLeavesAFileWithItsOwner() throws IOException {
        Path file = Files.writeString(folder.resolve("out.csv"), "old");
        assumeTrue(Files.getAttribute(file, "unix:uid").equals(0), "only root can give a file away");
        Files.setAttribute(file, "unix:uid", 1234);
        Files.setAttribute(file, "unix:gid", 5678);
        WholeFile.write(file, out -> out.write('n'));
        assertEquals("n", Files.readString(file));
        assertEquals(Map.of("uid", 1234, "gid", 5678), Files.readAttributes(file, "unix:uid,gid"));
    }
}
