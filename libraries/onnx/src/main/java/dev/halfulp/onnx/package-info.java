/** Runs ONNX models, with the same bits on every device and at every batch size. */
package dev.halfulp.onnx;
