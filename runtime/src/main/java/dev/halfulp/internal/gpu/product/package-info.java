/**
 * GPU schedules of matrix products.
 *
 * <p>A <em>line</em> is a row of the left factor or a column of the right one. Its elements are its <em>terms</em>, and
 * their number, k, is the <em>depth</em>. A <em>run</em> is four neighbouring elements that one access reads. To
 * <em>code</em> a factor is to quantise it, for fixed16, and to pack it for the matrix instructions. A <em>wave</em> is
 * NVIDIA's warp or AMD's wavefront.
 */
package dev.halfulp.internal.gpu.product;
