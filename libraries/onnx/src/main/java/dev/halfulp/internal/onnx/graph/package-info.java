/** Reads ONNX files into checked graphs. Nothing outside this package knows protobuf. */
package dev.halfulp.internal.onnx.graph;
