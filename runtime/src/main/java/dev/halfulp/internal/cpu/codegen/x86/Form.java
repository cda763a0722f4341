package dev.halfulp.internal.cpu.codegen.x86;

/** The operands of a vector instruction, in the order in which Intel's syntax has them: a target and two sources. */
enum Form {
    BINARY(Kind.FULL, Kind.FULL, Kind.FULL, false),
    COMMUTATIVE(Kind.FULL, Kind.FULL, Kind.FULL, false),
    /** The immediate byte names a fourth register. */
    BLEND(Kind.FULL, Kind.FULL, Kind.FULL, false),
    COMPARE(Kind.CONDITION, Kind.FULL, Kind.FULL, false),
    UNARY(Kind.FULL, Kind.NONE, Kind.FULL, false),
    /** The target is in the vvvv field, since the reg field extends the opcode. */
    SHIFT(Kind.FULL, Kind.NONE, Kind.FULL, false),
    WIDEN(Kind.FULL, Kind.NONE, Kind.HALF, false),
    WIDEN_BYTES(Kind.FULL, Kind.NONE, Kind.QUARTER, false),
    EXTRACT_BYTES(Kind.QUARTER, Kind.NONE, Kind.FULL, true),
    NARROW(Kind.HALF, Kind.NONE, Kind.FULL, false),
    EXTRACT(Kind.HALF, Kind.NONE, Kind.FULL, true),
    INSERT(Kind.FULL, Kind.FULL, Kind.HALF, false),
    BROADCAST(Kind.FULL, Kind.NONE, Kind.ELEMENT, false),
    INSERT_ELEMENT(Kind.FULL, Kind.FULL, Kind.ELEMENT, false),
    /** It sets the flags, and only reads its target. */
    COMPARE_ELEMENT(Kind.FULL, Kind.NONE, Kind.ELEMENT, false),
    STORE(Kind.FULL, Kind.NONE, Kind.FULL, true),
    MASKED_STORE(Kind.FULL, Kind.FULL, Kind.FULL, true),
    STORE_ELEMENT(Kind.ELEMENT, Kind.NONE, Kind.FULL, true),
    MASK_BINARY(Kind.MASK, Kind.MASK, Kind.MASK, false),
    MASK_UNARY(Kind.MASK, Kind.NONE, Kind.MASK, false),
    MASK_STORE(Kind.MASK, Kind.NONE, Kind.MASK, true);

    /** What an operand is, given the instruction's vector length. */
    enum Kind {
        NONE,
        FULL,
        HALF,
        QUARTER,
        ELEMENT,
        MASK,
        /** A mask with AVX-512, and otherwise a full vector. */
        CONDITION;

        /** Its size in memory. */
        int bytes(int vectorBytes, int elementBytes) {
            if (this == HALF || this == QUARTER) {
                return vectorBytes / (this == HALF ? 2 : 4);
            }
            return this == ELEMENT ? elementBytes : this == MASK ? Short.BYTES : vectorBytes;
        }
    }

    final Kind target;
    final Kind first;
    final Kind second;

    /** Whether it is the target that may be in memory, and not the second source. */
    final boolean stores;

    Form(Kind target, Kind first, Kind second, boolean stores) {
        this.target = target;
        this.first = first;
        this.second = second;
        this.stores = stores;
    }
}
