/** GPU schedules of maps, reductions, scatters and rows that stay on chip. */
package dev.halfulp.internal.gpu.map;
