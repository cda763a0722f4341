package dev.halfulp.internal.prefilter;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Codes;
import java.util.ArrayList;
import java.util.List;

/**
 * The arithmetic that makes a {@link CodedQuery}, with the names of its derivation. Values are f64s, and a name such as {@code cq} is
 * a dot product, which each device adds up in its own order.
 */
public record QueryCoding(boolean distances) {
    private static final double ROUNDING = 0x1p-17;
    private static final double UNDERFLOW = 0x1p-90;
    private static final double LARGEST_PROJECTION = 0x1p50;

    /** Adding this leaves the nearest integer in a double's low bits. */
    private static final double ROUNDER = 0x1.8p52;

    /** An element of P as an i32, and one of p - tP. */
    public record Rounded(Node integer, Node error) {}

    /** The dot products of the query, the centre, p and its error. */
    public record Sums(Node qq, Node cq, Node cc, Node pp, Node ee) {}

    /** The multiple a of the centre that is taken off. */
    public Node projection(Node cq, Node cc) {
        return distances
                ? cq.like(1)
                : cq.abs().isLess(cc.mul(LARGEST_PROJECTION)).select(asFloat(cq.div(cc)), cq.like(0));
    }

    /** An element of p. */
    public Node residual(Node q, Node c, Node a) {
        return q.sub(a.mul(c)).mul(distances ? 2 : 1);
    }

    /** The step t, from the largest magnitudes that p has and that P may have. */
    public static Node step(Node largest, Node levels) {
        return asFloat(largest.div(levels)).max(largest.like(CodedQuery.LEAST_STEP));
    }

    public static Rounded round(Node p, Node step, Node perStep) {
        Node raised = p.mul(perStep).add(ROUNDER);
        return new Rounded(
                raised.bits().convert(Type.I32), p.sub(raised.sub(ROUNDER).mul(step)));
    }

    /** The upper weights and then the lower ones, as f32s. A query that is too long gets infinite bounds. */
    public List<Node> weights(Sums sums, Node a, Node step) {
        Node zero = a.like(0);
        Node slack = root(distances ? sums.pp() : sums.qq()).mul(ROUNDING);
        List<Node> middle = List.of(step, a, zero, zero, distances ? sums.pp().mul(-0.25) : sums.cq());
        List<Node> radius = List.of(
                zero,
                a.like(distances ? -ROUNDING : 0),
                // This is never 0, which would turn a row's infinite error into NaN.
                root(sums.pp()).add(slack).max(a.like(Float.MIN_NORMAL)),
                root(sums.ee()).add(slack),
                (distances ? sums.pp().mul(0.25) : root(sums.cc()).mul(root(sums.qq())))
                        .mul(ROUNDING)
                        .add(UNDERFLOW));
        Node tooLong = sums.qq().isGreater((double) CodedQuery.LARGEST * CodedQuery.LARGEST);
        var weights = new ArrayList<Node>();
        for (int side : new int[] {1, -1}) {
            for (int k = 0; k < CodedQuery.WEIGHTS; k++) {
                double unbounded =
                        k == CodedQuery.CONSTANT ? side * Double.POSITIVE_INFINITY : k == Codes.ERROR ? side : 0;
                weights.add(tooLong.select(
                                a.like(unbounded),
                                middle.get(k).add(radius.get(k).mul(side)))
                        .convert(Type.F32));
            }
        }
        return weights;
    }

    private static Node asFloat(Node value) {
        return value.convert(Type.F32).convert(Type.F64);
    }

    private static Node root(Node value) {
        return value.apply(Op.SQRT);
    }
}
