/** Compiles ONNX graphs for the engine: traces their operators for the shapes of the inputs, and keeps the plans. */
package dev.halfulp.internal.onnx;
