/** The expressions of {@code halfulp eval}: their syntax, and their evaluation through the public API with NumPy's rules for shapes. */
package dev.halfulp.internal.formula;
