package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.ir.Table;
import java.util.HashMap;
import java.util.Map;

/** A program's constants. Each is a whole vector, so that any instruction can take it as its memory operand. */
final class Constants {
    /** The most lanes that a pass of a loop's tail may lie ahead of the end of a row, or behind it. */
    private static final int REACH = 64;

    private final Section data;
    private final InstructionSet set;
    private final Map<Object, Address> known = new HashMap<>();

    Constants(Assembler code) {
        data = code.constants;
        set = code.set;
    }

    /** An element of some bytes in every lane. */
    Address repeated(long bits, int bytes) {
        long word = bits;
        for (int width = bytes; width < Long.BYTES; width *= 2) {
            word = (word & ((1L << (8 * width)) - 1)) | word << (8 * width);
        }
        Address address = known.get(word);
        if (address == null) {
            address = next(word);
            for (int done = 0; done < set.vectorBytes; done += Long.BYTES) {
                data.add(word, Long.BYTES);
            }
        }
        return address;
    }

    /** Some bytes of each entry of a column, from a first row and a first byte on. A short table is repeated. */
    Address column(Table table, int column, int firstRow, int firstByte, int bytes) {
        String key = table.name() + " " + column + " " + firstRow + " " + firstByte + " " + bytes;
        Address address = known.get(key);
        if (address == null) {
            address = next(key);
            for (int lane = 0; lane < set.vectorBytes / bytes; lane++) {
                data.add(table.bits(firstRow + lane, column) >>> (8 * firstByte), bytes);
            }
        }
        return address;
    }

    /** The permutation of 64-bit lanes that interleaves the two halves of a register. */
    Address interleaving() {
        Address address = known.get("interleaving");
        if (address == null) {
            address = next("interleaving");
            int lanes = set.vectorBytes / Long.BYTES;
            for (int lane = 0; lane < lanes; lane++) {
                data.add(lane / 2 + lane % 2 * lanes / 2, Long.BYTES);
            }
        }
        return address;
    }

    /**
     * The condition that a lane lies within its row, for a vector that starts some elements past the current one. It is read
     * from a table at {@link Program#OVERRUN}.
     */
    Address withinRow(int elementBytes, int ahead) {
        int bytes = set.hasMasks() ? Short.BYTES : elementBytes;
        String key = "within " + bytes;
        Address table = known.get(key);
        if (table == null) {
            table = next(key);
            for (int overrun = -REACH; overrun < REACH; overrun++) {
                long lanes = (1L << Math.clamp(-overrun, 0, Short.SIZE)) - 1;
                data.add(set.hasMasks() ? lanes : overrun < 0 ? -1 : 0, bytes);
            }
        }
        return table.plus((REACH + ahead) * bytes).indexed(Program.OVERRUN, bytes);
    }

    /** Some numbers, of 64 bits each, that fill whole vectors. */
    Address list(long[] numbers) {
        var address = new Address(Program.CONSTANTS, data.length());
        for (long number : numbers) {
            data.add(number, Long.BYTES);
        }
        return address;
    }

    private Address next(Object key) {
        var address = new Address(Program.CONSTANTS, data.length());
        known.put(key, address);
        return address;
    }
}
