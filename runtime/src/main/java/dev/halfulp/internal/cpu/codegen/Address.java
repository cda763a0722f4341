package dev.halfulp.internal.cpu.codegen;

/**
 * A memory operand: base + index * scale + displacement.
 *
 * @param index null for none
 * @param baseFrom where the base must be loaded from first, or null if it is in its register
 */
public record Address(Register base, Register index, int scale, int displacement, Address baseFrom) {
    public Address(Register base, int displacement) {
        this(base, null, 1, displacement, null);
    }

    public Address plus(int bytes) {
        return new Address(base, index, scale, displacement + bytes, baseFrom);
    }

    public Address indexed(Register by, int bytes) {
        return new Address(base, by, bytes, displacement, baseFrom);
    }
}
