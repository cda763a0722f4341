package dev.halfulp.internal.formats.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.github.luben.zstd.util.Native;
import dev.halfulp.internal.formats.FormatException;
import dev.hardwood.metadata.CompressionCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyLoader;

/** Loads the codecs' native code ahead of its use. In the threads that decode, a failure to load would look like a damaged file. */
final class Codecs {
    private Codecs() {}

    /** Takes the file that needs the codec, for the message. */
    static void load(CompressionCodec codec, String file) {
        try {
            switch (codec) {
                case SNAPPY -> {
                    if (snappyHasNowhereToUnpack()) {
                        throw unavailable(codec, file);
                    }
                    Snappy.maxCompressedLength(0);
                }
                case ZSTD -> Native.load();
                case BROTLI -> Brotli4jLoader.ensureAvailability();
                default -> {}
            }
        } catch (LinkageError | SnappyError _) {
            throw unavailable(codec, file);
        }
    }

    /** Snappy would print a stack trace before it failed. It makes the folder if that is missing. */
    private static boolean snappyHasNowhereToUnpack() {
        String unpacked = System.getProperty(SnappyLoader.KEY_SNAPPY_LIB_PATH);
        if ((unpacked != null && Files.isDirectory(Path.of(unpacked)))
                || Boolean.getBoolean(SnappyLoader.KEY_SNAPPY_USE_SYSTEMLIB)) {
            return false;
        }
        try {
            Path folder =
                    Path.of(System.getProperty(SnappyLoader.KEY_SNAPPY_TEMPDIR, System.getProperty("java.io.tmpdir")));
            Files.delete(Files.createTempFile(
                    Files.isDirectory(folder) ? folder : Files.createDirectories(folder), "halfulp", null));
            return false;
        } catch (IOException _) {
            return true;
        }
    }

    private static FormatException unavailable(CompressionCodec codec, String file) {
        return new FormatException(
                file,
                "its codec " + codec
                        + " has no native code for this platform, or cannot run it from the temporary folder "
                        + System.getProperty("java.io.tmpdir")
                        + "; name another with HALFULP_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER");
    }
}
