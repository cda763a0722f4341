package dev.halfulp.internal.cpu.codegen.aarch64;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Block;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.ir.Type;
import java.util.Arrays;
import java.util.Locale;

/**
 * Encodes AArch64. Where an instruction cannot take an operand as it is, that is first put in x15 (a value from memory), x16 (an
 * address) or x17 (a number). What they hold is remembered up to the next label, so neighbouring accesses share the work.
 */
final class ArmAssembler extends Assembler {
    private static final Register VALUE = new ArmRegister(15);
    private static final Register ADDRESS = new ArmRegister(16);
    private static final Register NUMBER = new ArmRegister(17);
    private static final Register LINK = new ArmRegister(30);
    private static final int ZERO = 31;

    /** The exclusive limit of an addition's immediate, and of a load's scaled offset. */
    private static final int IMMEDIATES = 1 << 12;

    /** The exclusive limit of the magnitude of a load's unscaled offset. */
    private static final int UNSCALED = 1 << 8;

    private static final int LOADS = 1 << 22;

    private record Detour(Register target, Label start, Label back) {}

    private final boolean far;
    private Detour detour;

    /** The base and the index whose sum is in x16, or null. */
    private Address summed;

    /** Which half of a vector register x17 holds: twice the register's number, plus 1 for the high half; or NONE. */
    private int extracted = NONE;

    /** The displacement of the table whose address is in x15, or none. */
    private int table = NONE;

    /**
     * {@code far} says that jumps must reach further than 1 MB. Each instruction is written to {@code listing}, unless
     * null.
     */
    ArmAssembler(boolean far, ArmListing listing) {
        super(ArmAbi.INSTANCE, 16, 32, false, listing);
        this.far = far;
    }

    @Override
    protected Block newBlock(Procedure procedure) {
        return new NeonBlock(procedure, this);
    }

    @Override
    public Label bind(Label label) {
        forget();
        return super.bind(label);
    }

    private void forget() {
        summed = null;
        extracted = NONE;
        table = NONE;
    }

    /** b and bl have 26 bits for the distance in words, and the others 19. */
    @Override
    protected int resolve(int word, int distance) {
        boolean unconditional = (word & 0x7c000000) == 0x14000000;
        int bits = unconditional ? 26 : 19;
        int words = distance / Integer.BYTES;
        if (words >> (bits - 1) != words >> (Integer.SIZE - 1)) {
            throw new OutOfReach();
        }
        return word | (words & ((1 << bits) - 1)) << (unconditional ? 0 : 5);
    }

    @Override
    public void jump(Jump jump, Label target) {
        if (jump == Jump.JMP) {
            toLabel(0x14000000, "b %s", target);
        } else if (jump == Jump.CALL) {
            push(LINK);
            toLabel(0x94000000, "bl %s", target);
            pop(LINK);
            forget();
        } else if (far) {
            var past = new Label();
            branch(condition(jump) ^ 1, past);
            jump(Jump.JMP, target);
            bind(past);
        } else {
            branch(condition(jump), target);
        }
    }

    /** The code of a jump's condition. Flipping its lowest bit negates it. */
    private static int condition(Jump jump) {
        return switch (jump) {
            case JE -> 0;
            case JNE -> 1;
            case JGE -> 10;
            case JL -> 11;
            case JG -> 12;
            case JLE -> 13;
            case JMP, CALL -> throw new IllegalArgumentException(jump + " has no condition");
        };
    }

    private void branch(int condition, Label target) {
        String names = "eqnehslomiplvsvchilsgeltgtle";
        toLabel(
                0x54000000 | condition,
                listing == null ? null : "b." + names.substring(2 * condition, 2 * condition + 2) + " %s",
                target);
    }

    /** Points a register at the first constant. Far code does that in a detour to the end of its instructions. */
    void loadAddressOfConstants(Register target) {
        if (far) {
            detour = new Detour(target, new Label(), new Label());
            jump(Jump.JMP, detour.start());
            bind(detour.back());
        } else {
            addressOfConstants(target);
        }
    }

    private void addressOfConstants(Register target) {
        toLabel(
                0x10000000 | target.number(),
                listing == null ? null : "adr x" + target.number() + ", %s",
                firstConstant());
        written(target.number());
    }

    @Override
    public byte[] finish() {
        if (detour != null) {
            setCold(true);
            bind(detour.start());
            addressOfConstants(detour.target());
            jump(Jump.JMP, detour.back());
        }
        return super.finish();
    }

    @Override
    public void ret() {
        emit(0xd65f03c0, "ret");
    }

    /** The stack pointer stays a multiple of 16. */
    void push(Register register) {
        emit(0xf81f0fe0 | register.number(), "str x%d, [sp, #-16]!", register.number());
    }

    void pop(Register register) {
        general(0xf84107e0, "ldr x%d, [sp], #16", register.number());
    }

    void readControl(Register target) {
        general(0xd53b4400, "mrs x%d, fpcr", target.number());
    }

    void writeControl(Register source) {
        emit(0xd51b4400 | source.number(), "msr fpcr, x%d", source.number());
    }

    @Override
    public void move(Register target, Register source) {
        general(0xaa0003e0 | source.number() << 16, "mov x%d, x%d", target.number(), source.number());
    }

    @Override
    public void move(Register target, int value) {
        int low = (value < 0 ? ~value : value) & 0xffff;
        general(
                (value < 0 ? 0x92800000 : 0xd2800000) | low << 5,
                value < 0 ? "movn x%d, #%d" : "movz x%d, #%d",
                target.number(),
                low);
        if (value >> 16 != value >> 31) {
            general(0xf2a00000 | (value >>> 16) << 5, "movk x%d, #%d, lsl #16", target.number(), value >>> 16);
        }
    }

    @Override
    public void load(Register target, Address source) {
        access(0xf9400000, "ldr", "x", Long.BYTES, target.number(), source);
        written(target.number());
    }

    @Override
    public void loadInt(Register target, Address source) {
        access(0xb9800000, "ldrsw", "x", Integer.BYTES, target.number(), source);
        written(target.number());
    }

    @Override
    public void store(Address target, Register source) {
        access(0xf9000000, "str", "x", Long.BYTES, source.number(), target);
    }

    /** Computes an address into a register, and leaves the flags as they are. */
    @Override
    public void loadAddress(Register target, Address address) {
        int base = address.base().number();
        int displacement = address.displacement();
        if (address.index() != null) {
            add(target.number(), base, address.index().number(), address.scale());
            base = target.number();
        }
        if (Math.abs(displacement) >= IMMEDIATES) {
            move(NUMBER, displacement);
            add(target.number(), base, NUMBER.number(), 1);
        } else if (displacement != 0 || base != target.number()) {
            int size = Math.abs(displacement);
            int word = (displacement < 0 ? 0xd1000000 : 0x91000000) | size << 10 | base << 5;
            general(word, displacement < 0 ? "sub x%d, x%d, #%d" : "add x%d, x%d, #%d", target.number(), base, size);
        }
    }

    /**
     * An AArch64 access takes an index or a displacement but not both, so the base is added to the offset once, here.
     */
    @Override
    public Address reusable(Register offset, Register base) {
        add(offset.number(), base.number(), offset.number(), 1);
        return new Address(offset, 0);
    }

    private void add(int target, int base, int index, int scale) {
        int shift = Integer.numberOfTrailingZeros(scale);
        general(
                0x8b000000 | index << 16 | shift << 10 | base << 5,
                "add x%d, x%d, x%d, lsl #%d",
                target,
                base,
                index,
                shift);
    }

    @Override
    public void apply(Arithmetic operation, Register target, Register source) {
        int first = target.number();
        int second = source.number();
        int operands = second << 16 | first << 5;
        switch (operation) {
            case ADD -> general(0xab000000 | operands, "adds x%d, x%d, x%d", first, first, second);
            case AND -> general(0xea000000 | operands, "ands x%d, x%d, x%d", first, first, second);
            case SUB -> general(0xeb000000 | operands, "subs x%d, x%d, x%d", first, first, second);
            case XOR -> general(0xca000000 | operands, "eor x%d, x%d, x%d", first, first, second);
            case CMP -> emit(0xeb000000 | operands | ZERO, "cmp x%d, x%d", first, second);
        }
    }

    @Override
    public void apply(Arithmetic operation, Register target, int value) {
        if (operation == Arithmetic.AND || operation == Arithmetic.XOR || value <= -IMMEDIATES || value >= IMMEDIATES) {
            move(NUMBER, value);
            apply(operation, target, NUMBER);
            return;
        }
        boolean adds = (operation == Arithmetic.ADD) == (value >= 0);
        int register = target.number();
        int size = Math.abs(value);
        int word = (adds ? 0xb1000000 : 0xf1000000) | size << 10 | register << 5;
        if (operation == Arithmetic.CMP) {
            emit(word | ZERO, adds ? "cmn x%d, #%d" : "cmp x%d, #%d", register, size);
        } else {
            general(word, adds ? "adds x%d, x%d, #%d" : "subs x%d, x%d, #%d", register, register, size);
        }
    }

    @Override
    public void apply(Arithmetic operation, Register target, Address source) {
        load(VALUE, source);
        apply(operation, target, VALUE);
    }

    @Override
    public void apply(Arithmetic operation, Address target, Register source) {
        load(VALUE, target);
        apply(operation, VALUE, source);
        storeResult(operation, target);
    }

    @Override
    public void apply(Arithmetic operation, Address target, int value) {
        load(VALUE, target);
        apply(operation, VALUE, value);
        storeResult(operation, target);
    }

    private void storeResult(Arithmetic operation, Address target) {
        if (operation != Arithmetic.CMP) {
            store(target, VALUE);
        }
    }

    @Override
    public void storeNotEqual(Address target) {
        general(0x1a9f07e0, "cset w%d, ne", VALUE.number());
        access(0x39000000, "strb", "w", 1, VALUE.number(), target);
    }

    @Override
    public void compareByte(Address address, int value) {
        loadByte(VALUE, address);
        apply(Arithmetic.CMP, VALUE, value);
    }

    /** Loads a byte, and extends it with zeros. */
    void loadByte(Register target, Address source) {
        access(0x39400000, "ldrb", "w", 1, target.number(), source);
        written(target.number());
    }

    void orByte(Address target, Register source) {
        int value = VALUE.number();
        loadByte(VALUE, target);
        general(0xaa000000 | source.number() << 16 | value << 5, "orr x%d, x%d, x%d", value, value, source.number());
        access(0x39000000, "strb", "w", 1, value, target);
    }

    /** Sets the flags from the first f64 of two vectors. */
    void compareDoubles(int first, int second) {
        emit(0x1e602000 | second << 16 | first << 5, "fcmp d%d, d%d", first, second);
    }

    void incrementIfLess(Register target) {
        int number = target.number();
        general(0x9a80a400 | number << 16 | number << 5, "cinc x%d, x%d, lt", number, number);
    }

    /** Compares the low 8 bytes of a vector with zero. */
    void testLowHalf(int vector) {
        extract(vector, 0);
        apply(Arithmetic.CMP, NUMBER, 0);
    }

    @Override
    public void prefetch(int level, Address address) {
        access(0xf9800000, "prfm", "#", Long.BYTES, 2 * (level - 1), address);
    }

    /** A vector instruction with two sources, or with one and {@link #NONE}. */
    void vector(NeonOpcode opcode, int bytes, int target, int first, int second) {
        vector(opcode, bytes, target, first, second, NONE);
    }

    /** A vector instruction whose immediate is a count or a lane. */
    void vector(NeonOpcode opcode, int bytes, int target, int first, int second, int immediate) {
        String text = listing == null ? null : opcode.text(bytes, target, first, second, immediate);
        emit(opcode.encode(bytes, target, first, second, immediate), text);
        writtenVector(target);
    }

    /** Loads or stores the first bytes of a vector register, from 1 to 16. A load clears the others. */
    void transfer(boolean loads, int bytes, int register, Address address) {
        int word = bytes == vectorBytes ? 0x3d800000 : 0x3d000000 | Integer.numberOfTrailingZeros(bytes) << 30;
        access(loads ? word | LOADS : word, loads ? "ldr" : "str", NeonOpcode.letter(bytes), bytes, register, address);
        if (loads) {
            writtenVector(register);
        }
    }

    @Override
    public void loadVector(int target, Address source) {
        transfer(true, vectorBytes, target, source);
    }

    @Override
    public void storeVector(Address target, int source) {
        transfer(false, vectorBytes, source, target);
    }

    /** Loads a register and the next from neighbouring vectors. */
    void loadPair(int first, Address source) {
        int vectors = source.displacement() / vectorBytes;
        if (source.index() != null || vectors * vectorBytes != source.displacement() || vectors < 0 || vectors >= 64) {
            loadVector(first, source);
            loadVector(first + 1, source.plus(vectorBytes));
            return;
        }
        int base = source.base().number();
        int word = 0xad400000 | vectors << 15 | (first + 1) << 10 | base << 5 | first;
        emit(word, "ldp q%d, q%d, [x%d, #%d]", first, first + 1, base, source.displacement());
        writtenVector(first);
        writtenVector(first + 1);
    }

    /** Loads the even elements of 8 pairs into a register and the odd ones into the next, and moves the pointer past them. */
    void loadUnzipped(int bytes, int first, Register pointer) {
        String lanes = NeonOpcode.arrangement(8 * bytes, bytes);
        String text = listing == null ? null : "ld2 {v%d." + lanes + ", v%d." + lanes + "}, [x%d], #%d";
        int word = 0x0cdf8000 | (bytes - 1) << 30 | (bytes - 1) << 10 | pointer.number() << 5 | first;
        emit(word, text, first, first + 1, pointer.number(), 16 * bytes);
        forget();
    }

    /** Loads the row of a table, of 16 bytes, that the lowest bits of a 32-bit lane select. */
    void loadRow(int target, Address rows, int rowBits, int indices, int lane) {
        if (table != rows.displacement()) {
            loadAddress(VALUE, rows);
            table = rows.displacement();
        }
        extract(indices, lane / 2);
        int low = lane % 2 * Integer.SIZE;
        int word = 0xd3400000 | low << 16 | (low + rowBits - 1) << 10 | NUMBER.number() << 5;
        general(word, "ubfx x%d, x%d, #%d, #%d", ADDRESS.number(), NUMBER.number(), low, rowBits);
        loadVector(target, new Address(VALUE, 0).indexed(ADDRESS, vectorBytes));
    }

    private void extract(int vector, int half) {
        if (extracted != 2 * vector + half) {
            general(0x4e083c00 | half << 20 | vector << 5, "umov x%d, v%d.d[%d]", NUMBER.number(), vector, half);
            extracted = 2 * vector + half;
        }
    }

    @Override
    public void copyVector(int target, int source) {
        vector(NeonOpcode.ORR, 1, target, source, source);
    }

    @Override
    public void clearVector(int target) {
        emit(0x6f00e400 | target, "movi v%d.2d, #0", target);
        writtenVector(target);
    }

    @Override
    public void addFloats(Type type, int target, int source) {
        vector(NeonOpcode.FADD, type.bytes(), target, target, source);
    }

    @Override
    public void addProducts(Type type, int target, int first, int second) {
        vector(NeonOpcode.FMLA, type.bytes(), target, first, second);
    }

    @Override
    public void broadcast(Type type, int target, Address source) {
        broadcast(type.bytes(), target, source);
    }

    void broadcast(int bytes, int target, Address source) {
        int base = inOneRegister(source);
        String text = listing == null ? null : "ld1r {v%d." + NeonOpcode.arrangement(vectorBytes, bytes) + "}, [x%d]";
        emit(0x4d40c000 | Integer.numberOfTrailingZeros(bytes) << 10 | base << 5 | target, text, target, base);
        writtenVector(target);
    }

    @Override
    public void loadWidened(int target, Address source) {
        transfer(true, Long.BYTES, target, source);
        vector(NeonOpcode.FCVTL, Short.BYTES, target, target, NONE);
    }

    @Override
    public void transferLane(boolean loads, int bytes, int register, int lane, Address address) {
        int base = inOneRegister(address);
        // The lane's first byte is spread over the fields Q, S and size.
        int first = lane * bytes | bytes / Long.BYTES;
        int word = 0x0d000000 | (first >> 3) << 30 | Math.min(bytes / 2, 2) << 14 | (first & 7) << 10;
        String text =
                listing == null ? null : (loads ? "ld1" : "st1") + " {v%d." + NeonOpcode.letter(bytes) + "}[%d], [x%d]";
        emit((loads ? word | LOADS : word) | base << 5 | register, text, register, lane, base);
        writtenVector(register);
    }

    @Override
    public void shuffle(int groupBytes, boolean upper, int target, int first, int second) {
        vector(upper ? NeonOpcode.ZIP2 : NeonOpcode.ZIP1, groupBytes, target, first, second);
    }

    private int inOneRegister(Address address) {
        if (address.index() == null && address.displacement() == 0) {
            return address.base().number();
        }
        loadAddress(ADDRESS, address);
        return ADDRESS.number();
    }

    /** A load, a store or a prefetch. The word is its form with a scaled offset, from which the other two forms follow. */
    private void access(int word, String mnemonic, String prefix, int bytes, int register, Address address) {
        int base = address.base().number();
        int offset = address.displacement();
        String start = listing == null ? null : " " + prefix + register + ", [x%d, ";
        if (address.index() != null && offset == 0 && (address.scale() == 1 || address.scale() == bytes)) {
            withIndex(word | register, mnemonic, start, base, address.index().number(), address.scale());
            return;
        } else if (address.index() != null) {
            sum(address);
            base = ADDRESS.number();
        }
        if (offset >= 0 && offset % bytes == 0 && offset / bytes < IMMEDIATES) {
            emit(
                    word | (offset / bytes) << 10 | base << 5 | register,
                    start == null ? null : mnemonic + start + "#%d]",
                    base,
                    offset);
        } else if (offset >= -UNSCALED && offset < UNSCALED) {
            String text = start == null ? null : mnemonic.replaceFirst("^(ld|st|prf)", "$1u") + start + "#%d]";
            emit((word & ~0x01000000) | (offset & 0x1ff) << 12 | base << 5 | register, text, base, offset);
        } else {
            move(NUMBER, offset);
            withIndex(word | register, mnemonic, start, base, NUMBER.number(), 1);
        }
    }

    private void withIndex(int word, String mnemonic, String start, int base, int index, int scale) {
        int shift = Integer.numberOfTrailingZeros(scale);
        String text = start == null ? null : mnemonic + start + (shift == 0 ? "x%d]" : "x%d, lsl #%d]");
        int scaled = shift == 0 ? 0 : 1 << 12;
        emit((word & ~0x01000000) | 0x00206800 | index << 16 | scaled | base << 5, text, base, index, shift);
    }

    /** Makes sure that x16 holds the base of an address plus its scaled index. */
    private void sum(Address address) {
        if (summed == null
                || summed.base().number() != address.base().number()
                || summed.index().number() != address.index().number()
                || summed.scale() != address.scale()) {
            add(ADDRESS.number(), address.base().number(), address.index().number(), address.scale());
            summed = address;
        }
    }

    /** An instruction that writes the general register that its first operand names. */
    private void general(int word, String text, int... operands) {
        emit(word | operands[0], text, operands);
        written(operands[0]);
    }

    private void written(int register) {
        if (register == VALUE.number()) {
            table = NONE;
        } else if (register == NUMBER.number()) {
            extracted = NONE;
        } else {
            summed = null;
        }
    }

    private void writtenVector(int register) {
        if (extracted >> 1 == register) {
            extracted = NONE;
        }
    }

    private void toLabel(int word, String text, Label target) {
        if (listing != null) {
            listing.add(out, text, target);
        }
        refer(target);
        out.add(word, Integer.BYTES);
    }

    /** The text is a format of the operands. It may be null if there is no listing. */
    private void emit(int word, String text, int... operands) {
        if (listing != null) {
            listing.add(
                    out,
                    String.format(
                            Locale.ROOT, text, Arrays.stream(operands).boxed().toArray()),
                    null);
        }
        out.add(word, Integer.BYTES);
    }
}
