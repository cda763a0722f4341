/** Derives every coefficient and table of the math library, and writes them as Java source. Not needed at run time. */
package dev.halfulp.coefficients;
