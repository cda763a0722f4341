/** The constants, which {@code scripts/generate-constants} writes. */
package dev.halfulp.internal.math.tables;
