/**
 * Lowers a tensor graph to a list of launches, and runs that. {@code Fusion} groups the terms into kernels, {@code Planner} lists their
 * launches, {@code Tiler} cuts chains of those into loops over tiles, and {@code Placement} gives the intermediate results their memory.
 */
package dev.halfulp.internal.tensor.plan;
