/**
 * The CPU's loops as JVM bytecode that calls the Vector API, for wherever machine code cannot run.
 *
 * <p>A map runs a tile of 1,024 elements at a time, as a few short passes, because the JIT compiles long vector loops badly. Every
 * loop also has a scalar form with the same bits, which takes cold work, ragged ends and rare elements.
 */
package dev.halfulp.internal.cpu.bytecode;
