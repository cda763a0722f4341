/**
 * The small imperative programs in which GPU schedules are written once, and which each emitter prints.
 *
 * <p>A program's parameters are its <em>pointers</em>, to arrays in global memory, and then its <em>words</em>, which
 * are 64-bit scalars such as lengths and offsets. A <em>work-group</em> is CUDA's thread block, and shared memory is
 * OpenCL's local memory.
 */
package dev.halfulp.internal.gpu.program;
