package dev.halfulp;

import dev.halfulp.internal.math.Form;

/** How closely a function follows its true value. Either way, the bits are the same on every device. */
public enum Accuracy {
    /** Correctly rounded in f16 and f32. In f64 so are exp, exp2, log, log2, log10, sin and cos, and the others are under 1 ulp. The default. */
    EXACT(Form.EXACT),
    /** Under 1 ulp. The bits may change between releases. */
    FAST(Form.FAST);

    final Form form;

    Accuracy(Form form) {
        this.form = form;
    }
}
