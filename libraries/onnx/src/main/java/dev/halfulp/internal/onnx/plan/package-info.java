/** A model's computation for inputs of fixed shapes: its terms, their fusion into kernels, and their buffers. */
package dev.halfulp.internal.onnx.plan;
