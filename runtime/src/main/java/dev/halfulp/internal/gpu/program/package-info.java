/** The small imperative programs in which GPU schedules are written once, and which each emitter prints. */
package dev.halfulp.internal.gpu.program;
