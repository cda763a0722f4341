package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.TripleDouble;
import java.util.function.UnaryOperator;

/**
 * A correctly rounded f64 function, by Ziv's strategy: an estimate in two doubles with a bound on its error, and where that leaves
 * the rounding in doubt, a value in three doubles that is closer than the hardest known case needs.
 *
 * <p>The bounds are derived beside the code, in units of u = 2^-53, which is the largest relative error of one rounding.
 */
public interface ExactDouble {
    /** head + tail, whose error is at most a share of a scale. That bound also covers its own addition to the tail. */
    record Estimate(Node head, Node tail, Node scale, double share) {
        Bracket bracket() {
            return Bracket.of(head, tail, scale, share);
        }
    }

    /** The result for any argument. */
    Node of(Node x);

    /** For an ordinary argument, the result but for a power of two or a sign. */
    Estimate estimate(Node x);

    /** The same, for any argument whose result is not trivial. */
    TripleDouble accurate(Node x);

    /** Makes rare code a call, so that a back end can keep it out of its loop. */
    static Node call(UnaryOperator<Node> rare, Node x) {
        return Routine.of(Type.F64, 2, arguments -> rare.apply(arguments.getFirst()))
                .call(x, x);
    }

    /** An argument with the same rounded exponential or cosine, whose powers are not subnormal. */
    static Node notTiny(Node x) {
        return x.add(0x1p-200);
    }
}
