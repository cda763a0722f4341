/** Errors against a CPU reference that shares no code with the math library. */
package dev.halfulp.internal.bench.accuracy;
