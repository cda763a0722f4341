package dev.halfulp.internal.cpu.codegen.x86;

/**
 * A memory operand: base + index * scale + displacement.
 *
 * @param index null for none
 * @param baseFrom where the base must be loaded from first, or null if it is in its register
 */
record Address(Register base, Register index, int scale, int displacement, Address baseFrom) {
    Address(Register base, int displacement) {
        this(base, null, 1, displacement, null);
    }

    Address plus(int bytes) {
        return new Address(base, index, scale, displacement + bytes, baseFrom);
    }

    Address indexed(Register by, int bytes) {
        return new Address(base, by, bytes, displacement, baseFrom);
    }
}
