/** Arrays of numbers of a fixed size: NumPy's format, and fvecs and its kin. */
package dev.halfulp.internal.formats.binary;
