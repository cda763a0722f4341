package dev.halfulp.internal.gpu.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Compiled kernels, and the verdicts of their checks, on disk. A file is named by the digest of its key, and holds the digest of key and binary, then the binary.
 * Drivers trust what they load, so a damaged file is never handed on, and a folder that others can write to is not used. No
 * failure here is an error: the kernel is compiled again.
 */
public record BinaryCache(Path folder, long maxBytes) {
    private static final long MAX_BYTES = 256 << 20;
    private static final int DIGEST_BYTES = 32;
    private static final String SUFFIX = ".halfulp-kernel";

    /** The cache that the environment names, or the one in the user's home. */
    public static Optional<BinaryCache> ofUser(Map<String, String> environment) {
        String named = environment.getOrDefault("HALFULP_KERNEL_CACHE", "");
        String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
        try {
            Path folder = !named.isEmpty()
                    ? Path.of(named)
                    : !caches.isEmpty()
                            ? Path.of(caches, "halfulp", "kernels")
                            : Path.of(
                                    environment.getOrDefault("HOME", System.getProperty("user.home")),
                                    ".cache",
                                    "halfulp",
                                    "kernels");
            return named.equals("off") || (named.isEmpty() && !folder.isAbsolute())
                    ? Optional.empty()
                    : Optional.of(new BinaryCache(folder, MAX_BYTES));
        } catch (InvalidPathException _) {
            return Optional.empty();
        }
    }

    public Optional<byte[]> get(String key) {
        try {
            Path file = fileOf(key);
            if (!isPrivate() || Files.size(file) > maxBytes) {
                return Optional.empty();
            }
            byte[] stored = Files.readAllBytes(file);
            byte[] binary = Arrays.copyOfRange(stored, Math.min(DIGEST_BYTES, stored.length), stored.length);
            file.toFile().setLastModified(System.currentTimeMillis());
            return Arrays.equals(stored, sealed(key, binary)) ? Optional.of(binary) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Other processes see the whole file or none. */
    public void put(String key, byte[] binary) {
        try {
            if (hasPermissions()) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } else {
                Files.createDirectories(folder);
            }
            if (isPrivate()) {
                Path draft = Files.createTempFile(folder, "draft", SUFFIX);
                try {
                    Files.move(Files.write(draft, sealed(key, binary)), fileOf(key), StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(draft);
                }
                trim();
            }
        } catch (IOException _) {
            // A read-only or full disk costs only time.
        }
    }

    /** Keeps the files that were used last. */
    private void trim() throws IOException {
        record Entry(Path file, long used, long bytes) {}
        File[] files = folder.toFile().listFiles((_, name) -> name.endsWith(SUFFIX));
        long total = 0;
        for (Entry entry : Stream.ofNullable(files)
                .flatMap(Stream::of)
                .map(file -> new Entry(file.toPath(), file.lastModified(), file.length()))
                .sorted(Comparator.comparingLong(Entry::used).reversed())
                .toList()) {
            total += entry.bytes();
            if (total > maxBytes) {
                Files.deleteIfExists(entry.file());
            }
        }
    }

    private boolean hasPermissions() {
        return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private boolean isPrivate() throws IOException {
        return !hasPermissions()
                || (PosixFilePermissions.toString(Files.getPosixFilePermissions(folder))
                                .matches("....-..-.")
                        && Files.getOwner(folder).equals(thisUser()));
    }

    /** Found from a new file, since a user in a container may have no name. */
    private UserPrincipal thisUser() throws IOException {
        Path probe = Files.createTempFile(folder, "probe", SUFFIX);
        try {
            return Files.getOwner(probe);
        } finally {
            Files.deleteIfExists(probe);
        }
    }

    private Path fileOf(String key) {
        return folder.resolve(HexFormat.of().formatHex(digest(key, new byte[0])) + SUFFIX);
    }

    private static byte[] sealed(String key, byte[] binary) {
        return ByteBuffer.allocate(DIGEST_BYTES + binary.length)
                .put(digest(key, binary))
                .put(binary)
                .array();
    }

    private static byte[] digest(String key, byte[] binary) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(key.getBytes(UTF_8));
            return digest.digest(binary);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
