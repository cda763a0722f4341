package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/** Correctly rounded f16 functions, made from their wider forms. */
final class HalfFunctions {
    private static final double MIN_NORMAL = 0x1p-14;

    private HalfFunctions() {}

    /**
     * An f32 that narrows to the right half. The correctly rounded one does, unless it lies halfway between two halves; the
     * precise form then says to which side the true value is, if to any.
     */
    static Node readyToNarrow(Forms forms, Node x, Node y) {
        Node result = forms.exact(x, y);
        Node size = result.abs();
        Node aligned = size.isLess(MIN_NORMAL).select(size.add(MIN_NORMAL), size);
        Node halfway = aligned.bits().and(0x1fff).isEqual(0x1000);
        Node excess = forms.callPrecise(x, y).abs().sub(size.convert(Type.F64));
        Node bits = result.bits();
        Node nudged = excess.isGreater(0).select(bits.add(1), excess.isLess(0).select(bits.sub(1), bits));
        return halfway.rare(Node.Rarity.HARD_TO_ROUND, nudged.bitcast(Type.F32), result);
    }
}
