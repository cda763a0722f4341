/** What the readers of all formats share: an open file, its options, numbers and arrays. Whatever is wrong with a file is a {@link dev.halfulp.internal.formats.FormatException}. */
package dev.halfulp.internal.formats;
