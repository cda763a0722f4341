package dev.halfulp.simulator;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the text of an instruction into what it does to a thread. */
final class Decoder {
    private static final Pattern INSTRUCTION = Pattern.compile("(?:@(!?)(\\S+)\\s+)?(\\S+)\\s*(.*)", Pattern.DOTALL);
    private static final Pattern OPERAND = Pattern.compile("\\{[^}]*}|\\([^)]*\\)|[^,\\s]+");
    private static final Pattern ACCESS =
            Pattern.compile("(ld|st)\\.(global|shared|local)(?:\\.nc)?(?:\\.v([24]))?\\.(\\w+)");
    private static final Pattern ATOMIC = Pattern.compile("atom\\.(global|shared)\\.(add\\.u32|max\\.s32)");

    private final Symbols symbols;
    private final PtxModule module;

    Decoder(Symbols symbols, PtxModule module) {
        this.symbols = symbols;
        this.module = module;
    }

    Consumer<Lane> decode(String text) {
        Matcher parts = INSTRUCTION.matcher(text);
        if (!parts.matches()) {
            throw Fault.invalidPtx("cannot read '" + text + "'");
        }
        List<String> operands = OPERAND.matcher(parts.group(4))
                .results()
                .map(MatchResult::group)
                .toList();
        Consumer<Lane> action = decode(parts.group(3), operands);
        if (parts.group(2) == null) {
            return action;
        }
        int guard = symbols.slot(parts.group(2), 1);
        long wanted = parts.group(1).isEmpty() ? 1 : 0;
        return lane -> {
            if (lane.slots[guard] == wanted) {
                action.accept(lane);
            }
        };
    }

    private Consumer<Lane> decode(String opcode, List<String> operands) {
        Matcher access = ACCESS.matcher(opcode);
        Matcher atomic = ATOMIC.matcher(opcode);
        if (access.matches()) {
            return access(access, operands);
        } else if (atomic.matches()) {
            return atomic(atomic, operands);
        } else if (opcode.matches("(ld|st)\\.param\\.\\w+")) {
            return arithmetic(
                    "mov" + opcode.substring(opcode.lastIndexOf('.')),
                    operands.stream().map(Decoder::inner).toList());
        } else if (opcode.startsWith("mov.b") && operands.stream().anyMatch(operand -> operand.startsWith("{"))) {
            return repack(Arithmetic.bitsOf(opcode.substring(4)), operands);
        } else if (opcode.equals("mov.u64") && operands.getLast().equals("%clock64")) {
            int target = symbols.slot(operands.getFirst(), 64);
            return lane -> lane.slots[target] = lane.steps;
        }
        return switch (opcode) {
            case "bra" -> {
                int target = module.label(operands.getFirst());
                yield lane -> lane.next = target;
            }
            case "ret" -> lane -> lane.state = Lane.State.DONE;
            case "bar.sync" -> lane -> lane.state = Lane.State.AT_BARRIER;
            case "shfl.sync.bfly.b32" -> shuffle(operands);
            case "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32" -> matrixProduct(operands, 2, 1, 1, 2);
            case "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32" -> matrixProduct(operands, 4, 4, 2, 4);
            default -> arithmetic(opcode, operands);
        };
    }

    private Consumer<Lane> arithmetic(String opcode, List<String> operands) {
        Arithmetic.Operation operation = Arithmetic.decode(opcode);
        if (operands.size() != operation.widths().size()) {
            throw Fault.invalidPtx(opcode + " has " + operands.size() + " operands");
        }
        var slots = new int[4];
        for (int k = 0; k < operands.size(); k++) {
            slots[k] = symbols.slot(operands.get(k), operation.widths().get(k));
        }
        long mask = -1L >>> (64 - operation.widths().getFirst());
        Arithmetic.Function3 function = operation.function();
        return lane -> {
            long[] values = lane.slots;
            values[slots[0]] = function.apply(values[slots[1]], values[slots[2]], values[slots[3]]) & mask;
        };
    }

    private Consumer<Lane> access(Matcher opcode, List<String> operands) {
        boolean load = opcode.group(1).equals("ld");
        int bits = Arithmetic.bitsOf(opcode.group(4));
        int[] values = slots(operands.get(load ? 0 : 1), Math.max(bits, Short.SIZE));
        if (values.length != (opcode.group(3) == null ? 1 : Integer.parseInt(opcode.group(3)))
                || values.length * bits > 128) {
            throw Fault.invalidPtx(opcode.group() + " does not fit its operands");
        }
        String[] address = inner(operands.get(load ? 1 : 0)).split("\\+", 2);
        int base = symbols.slot(address[0], 64);
        long offset = address.length > 1 ? Long.parseLong(address[1]) : 0;
        Function<Lane, AddressSpace> space = space(opcode.group(2));
        return lane -> {
            ByteBuffer memory = space.apply(lane).access(lane.slots[base] + offset, values.length * bits / 8, !load);
            for (int slot : values) {
                if (load) {
                    lane.slots[slot] = read(memory, bits);
                } else {
                    write(memory, bits, lane.slots[slot]);
                }
            }
        };
    }

    /** Threads take turns, so nothing comes between the read and the write. */
    private Consumer<Lane> atomic(Matcher opcode, List<String> operands) {
        Function<Lane, AddressSpace> space = space(opcode.group(1));
        IntBinaryOperator join = opcode.group(2).startsWith("add") ? Integer::sum : Math::max;
        int target = symbols.slot(operands.get(0), 32);
        int address = symbols.slot(inner(operands.get(1)), 64);
        int value = symbols.slot(operands.get(2), 32);
        return lane -> {
            ByteBuffer memory = space.apply(lane).access(lane.slots[address], Integer.BYTES, true);
            int before = memory.getInt(0);
            memory.putInt(0, join.applyAsInt(before, (int) lane.slots[value]));
            lane.slots[target] = Integer.toUnsignedLong(before);
        };
    }

    private static Function<Lane, AddressSpace> space(String name) {
        return switch (name) {
            case "global" -> lane -> lane.global;
            case "shared" -> lane -> lane.shared;
            default -> lane -> lane.local;
        };
    }

    private static long read(ByteBuffer memory, int bits) {
        return switch (bits) {
            case 8 -> Byte.toUnsignedLong(memory.get());
            case 16 -> Short.toUnsignedLong(memory.getShort());
            case 32 -> Integer.toUnsignedLong(memory.getInt());
            default -> memory.getLong();
        };
    }

    static void write(ByteBuffer memory, int bits, long value) {
        switch (bits) {
            case 8 -> memory.put((byte) value);
            case 16 -> memory.putShort((short) value);
            case 32 -> memory.putInt((int) value);
            default -> memory.putLong(value);
        }
    }

    /** Splits a register into its halves, or joins two. */
    private Consumer<Lane> repack(int bits, List<String> operands) {
        boolean splits = operands.getFirst().startsWith("{");
        int whole = symbols.slot(operands.get(splits ? 1 : 0), bits);
        int[] halves = slots(operands.get(splits ? 0 : 1), bits / 2);
        if (!splits) {
            return lane -> lane.slots[whole] = lane.slots[halves[0]] | lane.slots[halves[1]] << (bits / 2);
        }
        return lane -> {
            lane.slots[halves[0]] = lane.slots[whole] & ((1L << (bits / 2)) - 1);
            lane.slots[halves[1]] = lane.slots[whole] >>> (bits / 2);
        };
    }

    private Consumer<Lane> shuffle(List<String> operands) {
        if (!operands.subList(3, operands.size()).equals(List.of("31", "0xffffffff"))) {
            throw Fault.invalidPtx("only shuffles of a whole warp are known");
        }
        int target = symbols.slot(operands.get(0), 32);
        int value = symbols.slot(operands.get(1), 32);
        int distance = Integer.parseInt(operands.get(2));
        return withWarp(warp -> {
            var offered = new long[warp.size()];
            Arrays.setAll(offered, k -> warp.get(k).slots[value]);
            for (int k = 0; k < offered.length; k++) {
                warp.get(k).slots[target] = offered[k ^ distance];
            }
        });
    }

    /** {@code registers} has the number of registers that each operand must have. */
    private Consumer<Lane> matrixProduct(List<String> operands, Integer... registers) {
        List<int[]> slots = operands.stream().map(operand -> slots(operand, 32)).toList();
        if (!slots.stream().map(each -> each.length).toList().equals(List.of(registers))) {
            throw Fault.invalidPtx("mma does not fit its operands");
        }
        return withWarp(new MatrixInstruction(slots.get(0), slots.get(1), slots.get(2), slots.get(3)));
    }

    private static Consumer<Lane> withWarp(Consumer<List<Lane>> instruction) {
        return lane -> {
            lane.state = Lane.State.AT_WARP;
            lane.together = instruction;
        };
    }

    private int[] slots(String operand, int bits) {
        return Arrays.stream(inner(operand).split(","))
                .mapToInt(name -> symbols.slot(name.strip(), bits))
                .toArray();
    }

    private static String inner(String operand) {
        return operand.replaceAll("[\\[\\]{}()]", "");
    }
}
