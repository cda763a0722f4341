package dev.halfulp.internal.formats.binary;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.table.Cells;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;

/** All the elements of a {@code .npy} array as one row, in C order. */
public record NpyElements(NpyFile file, MemorySegment stored) implements Cells {
    public NpyElements(NpyFile file) {
        this(file, file.bytes().readFrom(file.start()));
    }

    @Override
    public double number(int column, DType dtype) {
        if (holdsStrings()) {
            throw new FormatException(file.name(), "it holds strings, not numbers");
        }
        return file.encoding().number(stored, offset(column), dtype, file.range());
    }

    @Override
    public String text(int column) {
        Encoding encoding = file.encoding();
        if (!holdsStrings()) {
            return encoding.text(stored, offset(column));
        }
        return new String(
                        stored.asSlice(offset(column), encoding.bytes()).toArray(JAVA_BYTE),
                        encoding.order().equals(ByteOrder.BIG_ENDIAN)
                                ? StandardCharsets.UTF_32BE
                                : StandardCharsets.UTF_32LE)
                .replaceFirst("\0++\\z", "");
    }

    private boolean holdsStrings() {
        return file.encoding().kind() == 'U';
    }

    private long offset(int index) {
        if (!file.fortranOrder()) {
            return (long) index * file.encoding().bytes();
        }
        long rest = index;
        long position = 0;
        for (long size : file.shape().reversed()) {
            position = position * size + rest % size;
            rest /= size;
        }
        return position * file.encoding().bytes();
    }

    @Override
    public Supplier<String> place() {
        return file::name;
    }
}
