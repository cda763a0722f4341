package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import java.util.function.UnaryOperator;

/**
 * Ziv's rounding test: an estimate rounded twice, once with its error taken off and once with it added. Where the two agree,
 * they are the correctly rounded result.
 */
record Bracket(Node below, Node above) {
    /** Of head + tail, whose error is at most a share of some scale. */
    static Bracket of(Node head, Node tail, Node scale, double share) {
        return new Bracket(head.add(scale.fma(-share, tail)), head.add(scale.fma(share, tail)));
    }

    /** Of an estimate whose error is at most a share of itself. */
    static Bracket relative(Node head, Node tail, double share) {
        return of(head, tail, head, share);
    }

    /**
     * The result, with one branch on the common path for all the ways in which it can fail.
     *
     * @param finish what is still to be done to the rounded estimate, such as giving it a sign
     * @param outside where the estimate means nothing
     * @param otherwise the result there, and wherever the test fails
     */
    Node orElse(UnaryOperator<Node> finish, Node outside, Node otherwise) {
        return outside.or(below.differs(above)).rare(Node.Rarity.SPECIAL_INPUT, otherwise, finish.apply(below));
    }

    /** The same, where some of the inputs outside have a result that needs no slow path. */
    Node orElse(UnaryOperator<Node> finish, Node outside, Node special, Node ofSpecial, Node slow) {
        Node hard = Floats.not(special).and(outside.or(below.differs(above)));
        return orElse(finish, outside, hard.rare(Node.Rarity.HARD_TO_ROUND, slow, ofSpecial));
    }
}
