/** Matrix products on the CPU: packing, the loops around a micro-kernel, and epilogues. */
package dev.halfulp.internal.cpu.product;
