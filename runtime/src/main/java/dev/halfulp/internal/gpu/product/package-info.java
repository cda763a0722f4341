/** GPU schedules of matrix products. */
package dev.halfulp.internal.gpu.product;
