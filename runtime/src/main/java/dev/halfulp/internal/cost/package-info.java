/** What vector arithmetic costs on AMD's GPUs, in the terms of LLVM's cost model, and the packing that follows from it. */
package dev.halfulp.internal.cost;
