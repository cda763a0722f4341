/** AArch64 for the code generator: NEON, with dot products and matrix products of bytes where the processor has them. */
package dev.halfulp.internal.cpu.codegen.aarch64;
