/** Rounds rows and queries to bytes, in a way that bounds their exact scores. {@code CodedQuery} derives the bound. */
package dev.halfulp.internal.prefilter;
