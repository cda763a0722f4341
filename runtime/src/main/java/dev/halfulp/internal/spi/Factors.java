package dev.halfulp.internal.spi;

import dev.halfulp.internal.ir.Contraction;

/**
 * What one run of a {@link Contraction} multiplies: a batch of products of {@code rows x depth} by {@code depth x columns}.
 * No size is 0. The results lie one under the other, so the epilogue sees a dense matrix of {@code batches * rows} rows. No
 * output overlaps a factor.
 */
public record Factors(Factor left, Factor right, int batches, int rows, int depth, int columns) {
    /** The factors of the transposed product. */
    public Factors transposed() {
        return new Factors(
                /* left= */ right, /* right= */ left, batches, /* rows= */ columns, depth, /* columns= */ rows);
    }

    /**
     * Where a factor's elements are, counted in elements. One of the two strides within a matrix is 1.
     *
     * @param outerStride from one row of the left factor, or one column of the right, to the next
     * @param depthStride from one term of a sum to the next
     * @param batchStride from one matrix to the next within a group, as the heads of one sentence's attention are
     * @param groupSize the matrices of a group
     * @param groupStride from one group to the next
     * @param isCoded whether the memory holds what {@link Multiplier#code} wrote, for which no strides count
     */
    public record Factor(
            Memory memory,
            long offset,
            long outerStride,
            long depthStride,
            long batchStride,
            int groupSize,
            long groupStride,
            boolean isCoded) {
        /** A factor that is not coded. */
        public Factor(
                Memory memory,
                long offset,
                long outerStride,
                long depthStride,
                long batchStride,
                int groupSize,
                long groupStride) {
            this(memory, offset, outerStride, depthStride, batchStride, groupSize, groupStride, false);
        }

        /** A factor that is not coded, and whose matrices are evenly spaced. */
        public Factor(Memory memory, long offset, long outerStride, long depthStride, long batchStride) {
            this(memory, offset, outerStride, depthStride, batchStride, Integer.MAX_VALUE, 0);
        }

        /** The right factor of every product of a batch, as {@link Multiplier#code} wrote it. */
        public static Factor coded(Memory memory) {
            return new Factor(memory, 0, 0, 0, 0, Integer.MAX_VALUE, 0, true);
        }

        /** Whether all products of a batch have the same matrix. */
        public boolean isShared() {
            return batchStride == 0 && groupStride == 0;
        }

        public long position(int batch, int outer, int k) {
            return offset
                    + batch / groupSize * groupStride
                    + batch % groupSize * batchStride
                    + outer * outerStride
                    + k * depthStride;
        }
    }
}
