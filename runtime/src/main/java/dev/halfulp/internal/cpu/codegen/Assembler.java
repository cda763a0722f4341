package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Encodes instructions. Code that seldom runs goes to a section of its own, after the rest, and constants come last.
 *
 * <p>The methods here are what loops need of any processor. One that lacks an addressing mode takes several instructions for it.
 * Operations on general registers are 64 bits wide, and vector registers go by their numbers.
 */
public abstract class Assembler {
    /** Stands for a vector register or an immediate that an instruction does not have. */
    public static final int NONE = -1;

    public static final int CACHE_LINE = 64;

    /** The integer operations. Each but XOR leaves the flags that a {@link Jump} tests. */
    public enum Arithmetic {
        ADD,
        AND,
        SUB,
        XOR,
        CMP
    }

    /** The jumps. Their conditions are those of signed numbers. */
    public enum Jump {
        JE,
        JNE,
        JL,
        JGE,
        JLE,
        JG,
        JMP,
        CALL
    }

    /** What {@link #finish} throws if the code is too long for the short form of a jump. */
    public static final class OutOfReach extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Four bytes that depend on where a label lies. */
    private record Reference(Section section, int offset, Label target) {}

    public final Abi abi;
    public final int vectorBytes;

    /** How many vector registers there are. */
    public final int registers;

    /** Whether conditions have registers of their own. Otherwise they are vectors with all bits of a true lane set. */
    public final boolean hasMasks;

    protected final Section constants = new Section();

    /** Where each instruction is also written as text, or null. */
    protected final Listing listing;

    private final Section hot = new Section();
    private final Section cold = new Section();
    private final List<Reference> references = new ArrayList<>();

    protected Section out = hot;

    protected Assembler(Abi abi, int vectorBytes, int registers, boolean hasMasks, Listing listing) {
        this.abi = abi;
        this.vectorBytes = vectorBytes;
        this.registers = registers;
        this.hasMasks = hasMasks;
        this.listing = listing;
    }

    /** The 32-bit lanes of a register. */
    public final int lanes() {
        return vectorBytes / Integer.BYTES;
    }

    public final boolean isCold() {
        return out == cold;
    }

    public final void setCold(boolean seldomRun) {
        out = seldomRun ? cold : hot;
    }

    public Label bind(Label label) {
        label.section = out;
        label.offset = out.length();
        return label;
    }

    public final Label here() {
        return bind(new Label());
    }

    protected final Label firstConstant() {
        var first = new Label();
        first.section = constants;
        return first;
    }

    /** Has {@link #resolve} complete the next four bytes. */
    protected final void refer(Label target) {
        references.add(new Reference(out, out.length(), target));
    }

    /** Completes four bytes, given the distance from their start to their label. */
    protected abstract int resolve(int word, int distance);

    /** The code, which starts with the first instruction of the hot section. */
    public byte[] finish() {
        cold.start = hot.length();
        constants.start = (cold.start + cold.length() + CACHE_LINE - 1) & -CACHE_LINE;
        for (Reference each : references) {
            Section section = each.section();
            int distance = each.target().address() - section.start - each.offset();
            section.setInt(each.offset(), resolve(section.getInt(each.offset()), distance));
        }
        var code = new byte[constants.start + constants.length()];
        hot.copyTo(code);
        cold.copyTo(code);
        constants.copyTo(code);
        if (listing != null) {
            listing.finish(code, cold.start + cold.length(), constants.start);
        }
        return code;
    }

    /** An empty block of this processor's instructions. */
    protected abstract Block newBlock(Procedure procedure);

    public abstract void jump(Jump jump, Label target);

    /** Returns from a call. */
    public abstract void ret();

    public abstract void move(Register target, Register source);

    public abstract void move(Register target, int value);

    public abstract void load(Register target, Address source);

    /** Loads 32 bits, and extends their sign. */
    public abstract void loadInt(Register target, Address source);

    public abstract void store(Address target, Register source);

    public abstract void loadAddress(Register target, Address address);

    public abstract void apply(Arithmetic operation, Register target, Register source);

    public abstract void apply(Arithmetic operation, Register target, Address source);

    public abstract void apply(Arithmetic operation, Address target, Register source);

    public abstract void apply(Arithmetic operation, Register target, int value);

    public abstract void apply(Arithmetic operation, Address target, int value);

    /** The sum of an offset and a base, for several accesses near it. It may change the offset's register. */
    public Address reusable(Register offset, Register base) {
        return new Address(base, 0).indexed(offset, 1);
    }

    /** Stores a byte that says whether {@link Jump#JNE} would jump, and keeps the flags. */
    public abstract void storeNotEqual(Address target);

    public abstract void compareByte(Address address, int value);

    /** Asks for a line in the first or the second level of the cache. */
    public abstract void prefetch(int level, Address address);

    public abstract void loadVector(int target, Address source);

    public abstract void storeVector(Address target, int source);

    public abstract void copyVector(int target, int source);

    public abstract void clearVector(int target);

    public abstract void addFloats(Type type, int target, int source);

    /** Adds a vector in memory, by way of a free register on a processor that needs one. */
    public void addFloats(Type type, int target, Address source, int free) {
        loadVector(free, source);
        addFloats(type, target, free);
    }

    /** Adds the products of two vectors to a third, by fma. */
    public abstract void addProducts(Type type, int target, int first, int second);

    /** Loads one element into every lane. */
    public abstract void broadcast(Type type, int target, Address source);

    /** Fills a register with f32 from an array of f16. */
    public abstract void loadWidened(int target, Address source);

    /** Loads or stores one lane of some bytes. The register keeps its other lanes. */
    public abstract void transferLane(boolean loads, int bytes, int register, int lane, Address address);

    /**
     * Half of a round of a transposition. With groups of 4 or 8 bytes it interleaves, within each 16 bytes, the lower groups of two
     * vectors or the upper ones. With groups of 16 it takes the even groups of both, or the odd ones.
     */
    public abstract void shuffle(int groupBytes, boolean upper, int target, int first, int second);
}
