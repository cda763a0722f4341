package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A procedure's constants. Each fills whole vectors, so that an instruction can take it as its memory operand. */
public final class Constants {
    /** The most lanes that a pass of a loop's tail may lie ahead of the end of a row, or behind it. */
    private static final int REACH = 64;

    private final Section data;
    private final Assembler code;
    private final Map<Object, Address> known = new HashMap<>();

    Constants(Assembler code) {
        data = code.constants;
        this.code = code;
    }

    /** An element of some bytes in every lane. */
    public Address repeated(long bits, int bytes) {
        long word = bits;
        for (int width = bytes; width < Long.BYTES; width *= 2) {
            word = (word & ((1L << (8 * width)) - 1)) | word << (8 * width);
        }
        Address address = known.get(word);
        if (address == null) {
            address = start(word);
            for (int done = 0; done < code.vectorBytes; done += Long.BYTES) {
                data.add(word, Long.BYTES);
            }
        }
        return address;
    }

    /** What has been started under a key, or null. */
    public Address find(Object key) {
        return known.get(key);
    }

    /** Appends a number of some bytes to what has been started last. */
    public void add(long bits, int bytes) {
        data.add(bits, bytes);
    }

    /**
     * The condition that a lane lies within its row, for a vector that starts some elements past the current one. It is read
     * from a table at {@link Abi#overrun}.
     */
    Address withinRow(int elementBytes, int ahead) {
        int bytes = code.hasMasks ? Short.BYTES : elementBytes;
        String key = "within " + bytes;
        Address table = known.get(key);
        if (table == null) {
            table = start(key);
            for (int overrun = -REACH; overrun < REACH; overrun++) {
                long lanes = (1L << Math.clamp(-overrun, 0, Short.SIZE)) - 1;
                data.add(code.hasMasks ? lanes : overrun < 0 ? -1 : 0, bytes);
            }
        }
        return table.plus((REACH + ahead) * bytes).indexed(code.abi.overrun, bytes);
    }

    /** Some numbers, of 64 bits each, that fill whole vectors. */
    public Address list(long[] numbers) {
        var address = new Address(code.abi.constants, data.length());
        for (long number : numbers) {
            data.add(number, Long.BYTES);
        }
        return address;
    }

    /** Some columns of a table, row by row, with at least two rows. Columns that it lacks are zero. */
    public Address rows(Table table, int first, int count) {
        List<Object> key = List.of(table.name(), first);
        Address address = find(key);
        if (address == null) {
            address = start(key);
            for (int row = 0; row < Math.max(table.rows(), 2); row++) {
                for (int column = first; column < first + count; column++) {
                    add(
                            column < table.columns().size() ? table.bits(row, column) : 0,
                            table.type().bytes());
                }
            }
        }
        return address;
    }

    /** Starts a constant, which {@link #add} must then fill. */
    public Address start(Object key) {
        var address = new Address(code.abi.constants, data.length());
        known.put(key, address);
        return address;
    }
}
