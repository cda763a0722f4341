package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import java.util.function.UnaryOperator;

/**
 * Ziv's rounding test: an estimate rounded twice, once with its error taken off and once with it added. Where the two agree,
 * they are the correctly rounded result.
 */
public record Bracket(Node below, Node above) {
    /** Of head + tail, whose error is at most a share of some scale. */
    public static Bracket of(Node head, Node tail, Node scale, double share) {
        return new Bracket(head.add(scale.fma(-share, tail)), head.add(scale.fma(share, tail)));
    }

    /** Of an estimate whose error is at most a share of itself. */
    public static Bracket relative(Node head, Node tail, double share) {
        return of(head, tail, head, share);
    }

    /**
     * Of head + tail, whose error is at most a share of the tail wherever that is half an ulp of the head or more. A smaller tail
     * cannot reach a midpoint. The share is a multiple of 2^-23, and the two ends are swapped if the tail is negative.
     */
    public static Bracket ofTail(Node head, Node tail, double share) {
        return new Bracket(tail.fma(1 - share, head), tail.fma(1 + share, head));
    }

    /** Whether the two ends differ, as they do if they are NaN. */
    public Node fails() {
        return below.differs(above);
    }

    /**
     * The result, with one branch on the common path for all the ways in which it can fail.
     *
     * @param finish what is still to be done to the rounded estimate, such as giving it a sign
     * @param outside where the estimate means nothing
     * @param special those of the inputs outside whose result needs no slow path
     * @param slow the result for the others, and wherever the test fails
     */
    public Node orElse(UnaryOperator<Node> finish, Node outside, Node special, Node ofSpecial, Node slow) {
        return orElse(finish, outside, special, ofSpecial, Node.Rarity.HARD_TO_ROUND, slow);
    }

    /** The result, with one branch to a slow path of some rarity. One for special inputs, which data may be full of, gets vector code. */
    public Node orElse(
            UnaryOperator<Node> finish, Node outside, Node special, Node ofSpecial, Node.Rarity rarity, Node slow) {
        return branch(outside.or(fails()), finish, special, ofSpecial, rarity, slow);
    }

    /** The result, where the test fails for every input whose estimate means nothing, so that the common path needs no other. */
    public Node orElse(UnaryOperator<Node> finish, Node special, Node ofSpecial, Node slow) {
        return branch(fails(), finish, special, ofSpecial, Node.Rarity.HARD_TO_ROUND, slow);
    }

    private Node branch(
            Node failed, UnaryOperator<Node> finish, Node special, Node ofSpecial, Node.Rarity rarity, Node slow) {
        Node otherwise = Floats.not(special).and(failed).rare(rarity, slow, ofSpecial);
        return failed.rare(Node.Rarity.SPECIAL_INPUT, otherwise, finish.apply(below));
    }
}
