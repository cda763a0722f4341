/** What every format offers: rows, columns and cells to read, and a table to write. */
package dev.halfulp.internal.formats.table;
