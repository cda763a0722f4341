package dev.halfulp;

import dev.halfulp.internal.math.Form;

/** How closely a function follows its true value. Either way, the bits are the same on every device. */
public enum Accuracy {
    /** Correctly rounded in f16 and f32, and under 1 ulp in f64. The default. */
    EXACT(Form.EXACT),
    /** Under 1 ulp. The bits may change between releases. */
    FAST(Form.FAST);

    final Form form;

    Accuracy(Form form) {
        this.form = form;
    }
}
