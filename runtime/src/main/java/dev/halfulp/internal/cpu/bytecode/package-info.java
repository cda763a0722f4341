/**
 * The CPU's loops as scalar JVM bytecode, for other processors and for a JVM that denies native access.
 *
 * <p>A map is generated, and runs a tile of 1,024 elements at a time as a few short passes, because the JIT does not compile a long
 * method. The other loops are plain Java.
 */
package dev.halfulp.internal.cpu.bytecode;
