/** Reads and writes the files of the command line. Whatever is wrong with a file is a {@link dev.halfulp.internal.formats.FormatException}. */
package dev.halfulp.internal.formats;
