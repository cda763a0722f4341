package dev.halfulp.onnx;

/** The type of a tensor's elements. */
public enum ElementType {
    /** IEEE 754 binary16. */
    F16,
    /** IEEE 754 binary32, a float. */
    F32,
    /** IEEE 754 binary64, a double. */
    F64,
    /** A signed integer of 32 bits. */
    INT32,
    /** A signed integer of 64 bits. */
    INT64,
    /** True or false. */
    BOOL,
    /** Text. */
    STRING,
    /** A signed integer of 8 bits. */
    INT8,
    /** An unsigned integer of 8 bits. */
    UINT8,
    /** A signed integer of 4 bits. */
    INT4,
    /** An unsigned integer of 4 bits. */
    UINT4,
    /** A signed integer of 16 bits. */
    INT16,
    /** An unsigned integer of 16 bits. */
    UINT16,
    /** An unsigned integer of 32 bits. */
    UINT32,
    /** An unsigned integer of 64 bits. A long holds its bits, as {@link Long#toUnsignedString} reads them. */
    UINT64
}
