/** What several functions share: argument reductions, arithmetic in several words, and the rounding test. */
package dev.halfulp.internal.math.support;
