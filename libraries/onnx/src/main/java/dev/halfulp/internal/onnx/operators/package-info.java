/**
 * Each ONNX operator, lowered to the primitives of the tensor graph.
 *
 * <p>{@code Operators} is the table of names. When a model loads, each node's attributes are read into a
 * {@code Lowering}. For each set of input shapes, the lowerings are then <em>traced</em>: they turn the terms of their
 * inputs into the terms of their outputs, and compute nothing. A <em>trip</em> is one iteration of a {@code Loop} or a
 * {@code Scan}.
 */
package dev.halfulp.internal.onnx.operators;
