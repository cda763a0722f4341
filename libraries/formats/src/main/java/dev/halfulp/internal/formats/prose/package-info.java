/** Files of sentences and documents, whose cells are read exactly as they stand. */
package dev.halfulp.internal.formats.prose;
