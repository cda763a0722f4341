package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.ExpConstants;

/**
 * What the fast forms of {@link Exp}, {@link Tanh} and {@link Sigmoid} share: in f32, e^x = 2^k * (1 + leading + rest). The
 * leading part is x - k ln(2) for a short ln(2), which is exact, and the rest is under 0.07.
 */
record FastExp(NearestInteger k, Node leading, Node rest) {
    static FastExp of(Node x) {
        NearestInteger k = NearestInteger.of(x, ExpConstants.LOG2_E[0]);
        Node leading = k.value().fma(-ExpConstants.LN2_LEADING, x);
        Node trailing = k.value().mul(-ExpConstants.LN2_TRAILING);
        Node r = leading.add(trailing);
        Node square = r.mul(r);
        return new FastExp(k, leading, square.fma(Polynomials.inPairs(r, square, ExpConstants.FAST_EXP), trailing));
    }

    Node excess() {
        return leading.add(rest);
    }
}
