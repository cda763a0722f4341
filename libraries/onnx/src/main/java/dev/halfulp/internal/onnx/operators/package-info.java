/** Each ONNX operator, written in terms of a few primitives. */
package dev.halfulp.internal.onnx.operators;
