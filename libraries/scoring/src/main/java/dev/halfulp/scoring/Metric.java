package dev.halfulp.scoring;

/** How a query and a row are compared. Each sum is taken by fma in f32, in the contract's order of addition. */
public enum Metric {
    /** The dot product. Larger is better. */
    DOT,
    /** The dot product of the unit query with the row, over the row's length. Larger is better, and a zero vector scores 0. */
    COSINE,
    /** The squared Euclidean distance, summed from the differences. Smaller is better. */
    L2
}
