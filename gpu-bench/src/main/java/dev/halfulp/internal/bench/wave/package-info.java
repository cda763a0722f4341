/** The cost of one call on one warp or wavefront, by the method of LLVM libc's GPU benchmarks. */
package dev.halfulp.internal.bench.wave;
