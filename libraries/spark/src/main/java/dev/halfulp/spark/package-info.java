/** Runs ONNX models and exact top-k joins on Spark, with the same bits as on one machine. */
package dev.halfulp.spark;
