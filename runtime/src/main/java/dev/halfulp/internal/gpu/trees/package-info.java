/** GPU schedules of decision trees. */
package dev.halfulp.internal.gpu.trees;
