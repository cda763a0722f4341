package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;
import static dev.halfulp.internal.cpu.codegen.x86.Opcode.*;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Block;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.cpu.codegen.Transfers;
import dev.halfulp.internal.cpu.codegen.Value;
import dev.halfulp.internal.ir.Type;

/** Loads and stores. AVX-512 masks elements of any size, and AVX2 those of 4 and 8 bytes. */
final class X86Transfers implements Transfers {
    private final Block block;
    private final boolean masks;

    X86Transfers(Block block) {
        this.block = block;
        this.masks = block.code.hasMasks;
    }

    static Opcode broadcasting(Type type) {
        return bySize(type, VPBROADCASTB, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ);
    }

    @Override
    public boolean takesMask(Type type) {
        return masks || type.bytes() >= Integer.BYTES;
    }

    @Override
    public Value load(Type type, Address source, Value mask) {
        if (block.registerBytes(type) == Long.BYTES) {
            return broadcast(Type.I64, source);
        }
        Opcode opcode =
                mask == null ? VMOVUPS : masks ? bySize(type, VMOVDQU8, VMOVDQU16, VMOVUPS, VMOVUPD) : VMASKMOVPS;
        return block.add(instruction(opcode, block.registerBytes(type), source, null, mask), false);
    }

    @Override
    public void store(Type type, Address target, Value value, Value mask) {
        if (block.registerBytes(type) == Long.BYTES) {
            storeElement(Type.I64, target, value);
            return;
        }
        Opcode opcode = mask == null
                ? VMOVUPS_STORE
                : masks
                        ? bySize(type, VMOVDQU8_STORE, VMOVDQU16_STORE, VMOVUPS_STORE, VMOVUPD_STORE)
                        : VMASKMOVPS_STORE;
        block.addStore(instruction(opcode, block.registerBytes(type), target, value, mask));
    }

    @Override
    public Value loadWidened(Address source) {
        return block.add(instruction(VCVTPH2PS, block.code.vectorBytes, source, null, null), false);
    }

    @Override
    public Value broadcast(Type type, Address source) {
        return block.add(instruction(broadcasting(type), block.code.vectorBytes, source, null, null), false);
    }

    @Override
    public void storeElement(Type type, Address target, Value value) {
        Opcode opcode = bySize(type, VPEXTRB, VPEXTRW, VMOVSS_STORE, VMOVSD_STORE);
        int lane = type.bytes() < Integer.BYTES ? 0 : NONE;
        block.addStore(new Instruction(Instruction.Kind.PLAIN, opcode, 16, null, value, null, target, lane));
    }

    private Instruction instruction(Opcode opcode, int bytes, Address address, Value stored, Value mask) {
        return new Instruction(
                Instruction.Kind.PLAIN, opcode, bytes, masks ? null : mask, stored, masks ? mask : null, address, NONE);
    }

    private static Opcode bySize(Type type, Opcode... forEachSize) {
        return forEachSize[Integer.numberOfTrailingZeros(type.bytes())];
    }
}
