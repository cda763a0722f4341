/** Tells a file's format, and opens the reader or the writer for it. */
package dev.halfulp.internal.formats.files;
