package dev.halfulp.internal.math.functions;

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
        // The sum puts a subnormal half's last bit where a normal one has it. If it rounds, the result was no midpoint.
        Node offset = size.isLess(MIN_NORMAL).select(size.like(MIN_NORMAL), size.like(0));
        Node aligned = size.add(offset);
        Node isExact = aligned.sub(offset).isEqual(size);
        Node halfway = aligned.bits().and(0x1fff).isEqual(0x1000).and(isExact);
        Node excess = forms.callPrecise(x, y).abs().sub(size.convert(Type.F64));
        Node bits = result.bits();
        Node nudged = excess.isGreater(0).select(bits.add(1), excess.isLess(0).select(bits.sub(1), bits));
        return halfway.rare(Node.Rarity.HARD_TO_ROUND, nudged.bitcast(Type.F32), result);
    }
}
