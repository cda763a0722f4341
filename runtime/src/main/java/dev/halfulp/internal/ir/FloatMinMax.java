package dev.halfulp.internal.ir;

import java.util.List;

/** Rewrites float min and max as comparisons, for a target whose own instructions drop NaN or the sign of zero. */
public final class FloatMinMax {
    private FloatMinMax() {}

    /** A rule for {@link Graphs#rewrite}. */
    public static Node lower(Node node) {
        if (!(node instanceof Node.Apply(Op op, Type type, List<Node> operands))
                || !type.isFloat()
                || (op != Op.MIN && op != Op.MAX)) {
            return node;
        }
        Node a = operands.get(0);
        Node b = operands.get(1);
        Node firstWins = (op == Op.MIN ? a.isLess(b) : b.isLess(a)).or(a.isNaN());
        // Equal values differ at most in the sign of zero.
        Node ofEquals = op == Op.MIN ? a.bits().or(b.bits()) : a.bits().and(b.bits());
        return a.isEqual(b).select(ofEquals.bitcast(type), firstWins.select(a, b));
    }
}
