package dev.halfulp.internal.scoring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The constants of a saved index, which {@code docs/index-format.md} describes. Every later release must read what this one
 * writes, so a change needs a new version.
 */
final class IndexFormat {
    static final MemorySegment MAGIC =
            MemorySegment.ofArray("\u0089HULPIDX".getBytes(ISO_8859_1)).asReadOnly();
    static final int VERSION = 1;
    static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;

    /** The bytes before the first section: the magic, the version, and four zeros. */
    static final int PREAMBLE = 16;

    /** The bytes before a section's payload: its checksum, its tag and its length. */
    static final int SECTION_HEADER = 16;

    static final int ALIGNMENT = 8;

    static final int HEAD = tag("HEAD");
    static final int ROWS = tag("ROWS");
    static final int TAIL = tag("TAIL");

    static final int DOT = 1;
    static final int COSINE = 2;
    static final int L2 = 3;

    /** Stands in place of the length, for a row that has no name. */
    static final int NO_NAME = -1;

    /** A section may be longer than a {@link ByteBuffer}, so its checksum is taken in slices of this size. */
    private static final long SLICE = 1 << 30;

    private IndexFormat() {}

    private static int tag(String letters) {
        return ByteBuffer.wrap(letters.getBytes(ISO_8859_1)).order(ORDER).getInt();
    }

    /** The zeros that follow a payload. */
    static int padding(long length) {
        return Math.floorMod(-length, ALIGNMENT);
    }

    /** The CRC-32C of some pieces, one after the other. */
    static int checksum(Iterable<MemorySegment> pieces) {
        var crc = new CRC32C();
        for (MemorySegment piece : pieces) {
            for (long at = 0; at < piece.byteSize(); at += SLICE) {
                crc.update(piece.asSlice(at, Math.min(SLICE, piece.byteSize() - at))
                        .asByteBuffer());
            }
        }
        return (int) crc.getValue();
    }
}
