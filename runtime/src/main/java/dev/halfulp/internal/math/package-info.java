/** The math library. Each function is written once, in the IR, and every back end compiles the same graph. */
package dev.halfulp.internal.math;
