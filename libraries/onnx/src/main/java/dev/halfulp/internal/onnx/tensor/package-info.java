/** Tensors on the host, and the arithmetic of shapes and strides. */
package dev.halfulp.internal.onnx.tensor;
