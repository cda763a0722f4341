/** Decision trees on the CPU. */
package dev.halfulp.internal.cpu.trees;
