/** The expressions of {@code halfulp eval}: their syntax, and their tensor graphs, with NumPy's rules for shapes. */
package dev.halfulp.internal.formula;
