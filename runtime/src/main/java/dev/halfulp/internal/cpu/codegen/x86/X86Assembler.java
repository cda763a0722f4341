package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Block;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** Encodes x86-64. */
final class X86Assembler extends Assembler {
    /** The instructions without operands. */
    enum Plain {
        RET(0xc3),
        CPUID(0x0fa2),
        XGETBV(0x0f01d0),
        VZEROUPPER(0xc5f877);

        private final int code;

        Plain(int code) {
            this.code = code;
        }
    }

    /** The instructions whose one operand is in memory. */
    enum OnMemory {
        LDMXCSR(0x0fae, 2, 4),
        STMXCSR(0x0fae, 3, 4),
        PREFETCHT0(0x0f18, 1, 1),
        PREFETCHT1(0x0f18, 2, 1),
        SETNE(0x0f95, 0, 1);

        private final int code;
        private final int extension;
        private final int bytes;

        OnMemory(int code, int extension, int bytes) {
            this.code = code;
            this.extension = extension;
            this.bytes = bytes;
        }
    }

    final InstructionSet set;

    private final X86Listing intel;

    /** Takes a listing to write each instruction to, or null. */
    X86Assembler(InstructionSet set, X86Listing listing) {
        this(set, X86Abi.HOST, listing);
    }

    X86Assembler(InstructionSet set, X86Abi abi, X86Listing listing) {
        super(abi, set.vectorBytes, set.registers, set.hasMasks(), listing);
        this.set = set;
        this.intel = listing;
    }

    @Override
    protected Block newBlock(Procedure procedure) {
        return new X86Block(procedure, this);
    }

    /** A distance counts from the end of the instruction. */
    @Override
    protected int resolve(int word, int distance) {
        return distance - Integer.BYTES;
    }

    @Override
    public void jump(Jump jump, Label target) {
        list(jump, target, null);
        opcode(
                switch (jump) {
                    case JE -> 0x0f84;
                    case JNE -> 0x0f85;
                    case JL -> 0x0f8c;
                    case JGE -> 0x0f8d;
                    case JLE -> 0x0f8e;
                    case JG -> 0x0f8f;
                    case JMP -> 0xe9;
                    case CALL -> 0xe8;
                });
        distanceTo(target);
    }

    @Override
    public void ret() {
        plain(Plain.RET);
    }

    @Override
    public void storeNotEqual(Address target) {
        onMemory(OnMemory.SETNE, target);
    }

    @Override
    public void prefetch(int level, Address address) {
        onMemory(level == 1 ? OnMemory.PREFETCHT0 : OnMemory.PREFETCHT1, address);
    }

    void plain(Plain instruction) {
        list(instruction, null, null);
        opcode(instruction.code);
    }

    void onMemory(OnMemory instruction, Address address) {
        list(instruction, sized(address, instruction.bytes), null);
        general(false, instruction.code, instruction.extension, null, address);
    }

    void push(Register register) {
        list("push", register, null);
        inOpcode(0x50, register);
    }

    void pop(Register register) {
        list("pop", register, null);
        inOpcode(0x58, register);
    }

    @Override
    public void move(Register target, Register source) {
        list("mov", target, source);
        general(true, 0x8b, target.number(), source, null);
    }

    @Override
    public void move(Register target, int value) {
        list("mov", target, value);
        general(true, 0xc7, 0, target, null);
        out.add(value, Integer.BYTES);
    }

    @Override
    public void load(Register target, Address source) {
        list("mov", target, sized(source, Long.BYTES));
        general(true, 0x8b, target.number(), null, source);
    }

    @Override
    public void loadInt(Register target, Address source) {
        list("movsxd", target, sized(source, Integer.BYTES));
        general(true, 0x63, target.number(), null, source);
    }

    void addWithCarry(Register target, Register source) {
        list("adc", target, source);
        general(true, 0x13, target.number(), source, null);
    }

    /** Takes the low byte of rax, rcx, rdx or rbx. */
    void orByte(Address target, Register source) {
        list("or", sized(target, 1), List.of("al", "cl", "dl", "bl").get(source.number()));
        general(false, 0x08, source.number(), null, target);
    }

    /** Loads a byte, and extends it with zeros. */
    void loadByte(Register target, Address source) {
        list("movzx", target, sized(source, 1));
        general(true, 0x0fb6, target.number(), null, source);
    }

    @Override
    public void store(Address target, Register source) {
        list("mov", sized(target, Long.BYTES), source);
        general(true, 0x89, source.number(), null, target);
    }

    @Override
    public void loadAddress(Register target, Address address) {
        list("lea", target, sized(address, 0));
        general(true, 0x8d, target.number(), null, address);
    }

    /** Points a register at the first constant. */
    void loadAddressOfConstants(Register target) {
        Label first = firstConstant();
        list("lea", target, first);
        out.add(0x48 | (target.number() >> 3) << 2);
        out.add(0x8d);
        out.add((target.number() & 7) << 3 | 5);
        distanceTo(first);
    }

    @Override
    public void apply(Arithmetic operation, Register target, Register source) {
        list(operation, target, source);
        general(true, code(operation) << 3 | 3, target.number(), source, null);
    }

    @Override
    public void apply(Arithmetic operation, Register target, Address source) {
        list(operation, target, sized(source, Long.BYTES));
        general(true, code(operation) << 3 | 3, target.number(), null, source);
    }

    @Override
    public void apply(Arithmetic operation, Address target, Register source) {
        list(operation, sized(target, Long.BYTES), source);
        general(true, code(operation) << 3 | 1, source.number(), null, target);
    }

    @Override
    public void apply(Arithmetic operation, Register target, int value) {
        list(operation, target, value);
        withImmediate(operation, target, null, value);
    }

    @Override
    public void apply(Arithmetic operation, Address target, int value) {
        list(operation, sized(target, Long.BYTES), value);
        withImmediate(operation, null, target, value);
    }

    @Override
    public void compareByte(Address address, int value) {
        list("cmp", sized(address, 1), value);
        general(false, 0x80, code(Arithmetic.CMP), null, address);
        out.add(value);
    }

    /** A vector instruction on whole registers, with no mask and no immediate byte. */
    void vector(Opcode opcode, int target, int first, int second) {
        vector(opcode, set.vectorBytes, target, first, second, null, NONE, 0);
    }

    /** A vector instruction on whole registers, with the second source in memory. */
    void vector(Opcode opcode, int target, int first, Address second) {
        vector(opcode, set.vectorBytes, target, first, NONE, second, NONE, 0);
    }

    @Override
    public void storeVector(Address target, int source) {
        vector(Opcode.VMOVUPS_STORE, set.vectorBytes, NONE, NONE, source, target, NONE, 0);
    }

    @Override
    public void loadVector(int target, Address source) {
        vector(Opcode.VMOVUPS, target, NONE, source);
    }

    @Override
    public void copyVector(int target, int source) {
        vector(Opcode.VMOVUPS, target, NONE, source);
    }

    @Override
    public void clearVector(int target) {
        vector(Opcode.VXORPS, target, target, target);
    }

    @Override
    public void addFloats(Type type, int target, int source) {
        vector(X86Operations.of(type, Opcode.VADDPS, Opcode.VADDPD), target, target, source);
    }

    @Override
    public void addFloats(Type type, int target, Address source, int free) {
        vector(X86Operations.of(type, Opcode.VADDPS, Opcode.VADDPD), target, target, source);
    }

    @Override
    public void addProducts(Type type, int target, int first, int second) {
        vector(X86Operations.of(type, Opcode.VFMADD231PS, Opcode.VFMADD231PD), target, first, second);
    }

    @Override
    public void broadcast(Type type, int target, Address source) {
        vector(X86Transfers.broadcasting(type), target, NONE, source);
    }

    @Override
    public void loadWidened(int target, Address source) {
        vector(Opcode.VCVTPH2PS, target, NONE, source);
    }

    /** Wider lanes have masks, and do not come here. */
    @Override
    public void transferLane(boolean loads, int bytes, int register, int lane, Address address) {
        Opcode opcode = bytes == 1 ? loads ? Opcode.VPINSRB : Opcode.VPEXTRB : loads ? Opcode.VPINSRW : Opcode.VPEXTRW;
        int target = loads ? register : NONE;
        vector(opcode, 16, target, target, register, address, lane, 0);
    }

    @Override
    public void shuffle(int groupBytes, boolean upper, int target, int first, int second) {
        if (groupBytes == Integer.BYTES) {
            vector(upper ? Opcode.VUNPCKHPS : Opcode.VUNPCKLPS, target, first, second);
        } else if (groupBytes == Long.BYTES) {
            vector(
                    Opcode.VSHUFPS,
                    vectorBytes,
                    target,
                    first,
                    second,
                    null,
                    upper ? X86Shuffles.UPPER_PAIRS : X86Shuffles.LOWER_PAIRS,
                    0);
        } else if (hasMasks) {
            vector(Opcode.VSHUFF64X2, vectorBytes, target, first, second, null, upper ? 0xdd : 0x88, 0);
        } else {
            vector(Opcode.VPERM2F128, vectorBytes, target, first, second, null, upper ? 0x31 : 0x20, 0);
        }
    }

    /**
     * Any vector instruction.
     *
     * @param bytes the vector length
     * @param memory if not null, takes the place of the second source or, in a form that stores, of the target
     * @param mask the mask register, or 0 for none. A load under a mask clears the other lanes.
     */
    void vector(Opcode opcode, int bytes, int target, int first, int second, Address memory, int immediate, int mask) {
        if (!opcode.existsIn(set)) {
            throw new IllegalArgumentException(set.title + " has no " + opcode);
        }
        Form form = opcode.form;
        boolean zeroing = mask != 0 && form == Form.UNARY;
        if (listing != null) {
            intel.vector(out, set, opcode, bytes, new int[] {target, first, second}, memory, immediate, mask, zeroing);
        }
        int reg = form == Form.SHIFT ? opcode.extension : form.stores ? second : target;
        int vvvv = form == Form.SHIFT ? target : first == NONE ? 0 : first;
        int rm = form.stores ? target : second;
        int b = (memory == null ? rm : memory.base().number()) >> 3 & 1;
        int x = memory == null
                ? rm >> 4
                : memory.index() == null ? 0 : memory.index().number() >> 3;
        int invertedRxb = (~((reg >> 3 & 1) << 2 | x << 1 | b) & 7) << 5;
        boolean evex = set.hasMasks() && !opcode.isOnMasks();
        int wVvvvPp = (opcode.setsW(evex) ? 0x80 : 0) | (~vvvv & 15) << 3 | opcode.prefix;
        int unit = 1;
        if (evex) {
            out.add(0x62);
            out.add(invertedRxb | (~reg & 16) | opcode.map);
            out.add(wVvvvPp | 4);
            out.add((zeroing ? 0x80 : 0) | (bytes >> 5) << 5 | (~vvvv & 16) >> 1 | mask);
            unit = (form.stores ? form.target : form.second).bytes(bytes, opcode.elementBytes);
        } else {
            int length = (opcode.isOnMasks() ? form == Form.MASK_BINARY : bytes == 32) ? 4 : 0;
            if (opcode.map == 1 && (x | b) == 0 && wVvvvPp < 0x80) {
                out.add(0xc5);
                out.add((invertedRxb & 0x80) | wVvvvPp | length);
            } else {
                out.add(0xc4);
                out.add(invertedRxb | opcode.map);
                out.add(wVvvvPp | length);
            }
        }
        out.add(opcode.code);
        operands(reg, rm, memory, unit);
        if (immediate != NONE) {
            out.add(form == Form.BLEND ? immediate << 4 : immediate);
        }
    }

    private void withImmediate(Arithmetic operation, Register register, Address memory, int value) {
        boolean small = value == (byte) value;
        general(true, small ? 0x83 : 0x81, code(operation), register, memory);
        out.add(value, small ? 1 : Integer.BYTES);
    }

    private void general(boolean wide, int code, int reg, Register register, Address memory) {
        int rm = (memory == null ? register : memory.base()).number();
        int index =
                memory == null || memory.index() == null ? 0 : memory.index().number();
        int rex = (wide ? 8 : 0) | (reg >> 3) << 2 | (index >> 3) << 1 | rm >> 3;
        if (rex != 0) {
            out.add(0x40 | rex);
        }
        opcode(code);
        operands(reg, rm, memory, 1);
    }

    private void inOpcode(int code, Register register) {
        if (register.number() >= 8) {
            out.add(0x41);
        }
        out.add(code | (register.number() & 7));
    }

    private void opcode(int code) {
        for (int shift = 16; shift >= 0; shift -= 8) {
            if (code >> shift != 0) {
                out.add(code >> shift);
            }
        }
    }

    /** The ModRM byte, any SIB byte and any displacement. EVEX counts a short displacement in units of the operand. */
    private void operands(int reg, int rm, Address memory, int unit) {
        if (memory == null) {
            out.add(0xc0 | (reg & 7) << 3 | (rm & 7));
            return;
        }
        int base = memory.base().number() & 7;
        int displacement = memory.displacement();
        int units = displacement / unit;
        // With no displacement, the number of rbp and r13 would mean that there is no base.
        int mod = displacement == 0 && base != 5 ? 0 : units * unit == displacement && units == (byte) units ? 1 : 2;
        if (memory.index() == null && base != 4) {
            out.add(mod << 6 | (reg & 7) << 3 | base);
        } else {
            int index = memory.index() == null ? 4 : memory.index().number() & 7;
            out.add(mod << 6 | (reg & 7) << 3 | 4);
            out.add(Integer.numberOfTrailingZeros(memory.scale()) << 6 | index << 3 | base);
        }
        if (mod == 1) {
            out.add(units);
        } else if (mod == 2) {
            out.add(displacement, Integer.BYTES);
        }
    }

    /** The field that tells the integer operations apart in their one pattern of opcodes. */
    private static int code(Arithmetic operation) {
        return switch (operation) {
            case ADD -> 0;
            case AND -> 4;
            case SUB -> 5;
            case XOR -> 6;
            case CMP -> 7;
        };
    }

    private void distanceTo(Label target) {
        refer(target);
        out.add(0, Integer.BYTES);
    }

    private String sized(Address address, int bytes) {
        return listing == null ? null : X86Listing.memory(address, bytes);
    }

    private void list(Object mnemonic, Object first, Object second) {
        if (listing != null) {
            intel.general(out, mnemonic, first, second);
        }
    }
}
