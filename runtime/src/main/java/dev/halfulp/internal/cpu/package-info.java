/**
 * The {@code cpu} device: kernels become bytecode that calls the Vector API.
 *
 * <p>A kernel runs a tile of 1,024 elements at a time, as a few short {@link dev.halfulp.internal.cpu.Pass}es, because
 * the JIT compiles long vector loops badly. Every loop also has a scalar form with the same bits, which takes cold
 * work, ragged ends and rare elements.
 */
package dev.halfulp.internal.cpu;
