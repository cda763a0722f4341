/** Maps, reductions and scatters on the CPU. */
package dev.halfulp.internal.cpu.map;
