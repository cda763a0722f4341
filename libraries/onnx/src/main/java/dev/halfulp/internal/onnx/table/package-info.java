/** Binds the columns of a table to the inputs of a model, by the same rules for files and for Spark. */
package dev.halfulp.internal.onnx.table;
