/** Formats of text: delimited tables, LIBSVM, word vectors and LIBLINEAR models. */
package dev.halfulp.internal.formats.text;
