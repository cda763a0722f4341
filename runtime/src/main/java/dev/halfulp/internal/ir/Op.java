package dev.halfulp.internal.ir;

/**
 * The primitive operations. Float arithmetic rounds once, to nearest even, and may give any NaN; integer arithmetic
 * wraps. The reference device defines each one.
 */
public enum Op {
    ADD,
    SUB,
    MUL,
    /** Divides floats, or in a schedule i32s that are not negative. FMA, SQRT, NEG and ABS take floats only. */
    DIV,
    FMA,
    SQRT,
    NEG,
    ABS,
    /** As {@link Math#min}: NaN wins, and -0 is less than +0. Integers are signed. */
    MIN,
    MAX,
    /** Bitwise on integers, logical on conditions, like {@link #OR}. */
    AND,
    OR,
    XOR,
    /** The count of a shift has the type of the value, and is less than its width. */
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_UNSIGNED,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    /** The second operand if the first holds, else the third. */
    SELECT,
    /** By value: between any two float types, between i32 and i64 or a byte, and i32 to f32 or f64. An integer wraps. */
    CONVERT,
    /** By bits, between a float type and its {@link Type#bitsType}. An f16 pairs with an i32 below 2^16. */
    BITCAST
}
