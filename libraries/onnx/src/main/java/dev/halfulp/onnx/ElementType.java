package dev.halfulp.onnx;

/** The type of a tensor's elements. */
public enum ElementType {
    F16,
    F32,
    F64,
    INT32,
    INT64,
    BOOL,
    STRING
}
