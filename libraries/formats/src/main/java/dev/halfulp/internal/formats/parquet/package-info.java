/** Parquet files. */
package dev.halfulp.internal.formats.parquet;
