package dev.halfulp.internal.scoring;

import dev.halfulp.Device;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Puts blocks of rows into new segments that they fill exactly. */
final class PartBuilder {
    private final Device device;
    private final RowFormat format;
    private final List<Part> parts = new ArrayList<>();
    private long missing;

    /** The segment being filled, or null. */
    private Segment segment;

    private long[] ids;
    private String[] names;
    private int written;

    private PartBuilder(Device device, RowFormat format, long rows) {
        this.device = device;
        this.format = format;
        missing = rows;
    }

    /** Takes the given number of rows from the sources in turn. A failure leaves nothing allocated. */
    static List<Part> build(Device device, RowFormat format, long rows, List<? extends Iterable<Block>> sources) {
        var builder = new PartBuilder(device, format, rows);
        try {
            sources.forEach(blocks -> blocks.forEach(builder::append));
            return List.copyOf(builder.parts);
        } catch (RuntimeException | Error e) {
            builder.parts.forEach(part -> part.lifetime.close());
            if (builder.segment != null) {
                builder.segment.close();
            }
            throw e;
        }
    }

    private void append(Block block) {
        for (int done = 0; done < block.count(); ) {
            if (segment == null) {
                ids = new long[(int) Math.min(missing, format.largestSegment(device))];
                names = null;
                written = 0;
                segment = Segment.allocate(device, format, block.ids()[done], ids.length);
            }
            int count = Math.min(block.count() - done, ids.length - written);
            write(block, done, count);
            done += count;
            written += count;
            missing -= count;
            if (written == ids.length) {
                parts.add(Part.full(segment, ids, names));
                segment = null;
            }
        }
    }

    private void write(Block block, int first, int count) {
        segment.write(
                format,
                written,
                block.padded(format, first, count),
                format.cosines()
                        ? MemorySegment.ofArray(block.scales())
                                .asSlice((long) first * Double.BYTES, (long) count * Double.BYTES)
                        : null);
        System.arraycopy(block.ids(), first, ids, written, count);
        if (block.names() != null) {
            names = names == null ? new String[ids.length] : names;
            System.arraycopy(block.names(), first, names, written, count);
        }
    }
}
