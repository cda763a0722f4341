/** x86-64 for the code generator: AVX2 with FMA and F16C, and AVX-512. */
package dev.halfulp.internal.cpu.codegen.x86;
