/** The vendors' compilers and other outside tools. Running kernels needs none of them. */
package dev.halfulp.internal.toolchain;
