package dev.halfulp;

/** How closely a function follows its true value. Either way, the bits are the same on every device. */
public enum Accuracy {
    /** Correctly rounded in f16 and f32, and under 1 ulp in f64. The default. */
    EXACT,
    /** Under 1 ulp. The bits may change between releases. */
    FAST
}
