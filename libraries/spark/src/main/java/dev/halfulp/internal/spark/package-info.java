/** Moves Spark's rows to a device in batches, and keeps each executor's devices and models. */
package dev.halfulp.internal.spark;
