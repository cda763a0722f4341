package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;

/**
 * A function of a positive f32, from a table of polynomials. Each row's centre is chosen by Gal's method, so that one
 * float holds the value there, and one the slope, to a dozen more bits than their own.
 *
 * @param table for each row, the centre and the coefficients from degree 0
 * @param offset what is added to x before its row is read from the bits
 * @param shift the lowest of those bits
 * @param slopeExcess what is to be added to the slope of every row
 */
public record Piecewise(Table table, double offset, int shift, double slopeExcess) {
    public static final int COLUMNS = 8;

    /** The error of a {@link Value} is this share of its scale. */
    public static final double ERROR = 0x1.8p-24;

    /**
     * The function as a head and a tail.
     *
     * @param h the distance from the row's centre
     * @param secant the mean slope from there
     * @param bend the slope at the centre less that mean
     */
    public record Value(Node head, Node tail, Node h, Node secant, Node bend) {
        /** The terms above the linear one, and a part of the value that stands for the table's error. For a concave function. */
        public Node scale(double partOfValue) {
            return bend.fma(h, head.mul(partOfValue));
        }

        /** The same for a convex one, negated. */
        public Node negatedScale(double partOfValue) {
            return scale(-partOfValue);
        }

        public Bracket bracket(double partOfValue) {
            return Bracket.of(head, tail, scale(partOfValue), ERROR);
        }

        public Node slope() {
            return secant.sub(bend);
        }
    }

    public Value at(Node x) {
        return at(x, x.add(offset).bits());
    }

    /** The same for an x that may lie on the far edge of the last row. */
    public Value atMost(Node x, double edge) {
        return at(
                x,
                x.add(offset)
                        .bits()
                        .apply(
                                Op.MIN,
                                x.like(Math.nextDown((float) (edge + offset))).bits()));
    }

    private Value at(Node x, Node bitsOfSum) {
        Node row = bitsOfSum.shiftRightUnsigned(shift);
        Node h = x.sub(table.lookup(row, 0));
        Node curvature = table.lookup(row, COLUMNS - 1);
        for (int column = COLUMNS - 2; column > 2; column--) {
            curvature = curvature.fma(h, table.lookup(row, column));
        }
        // The last two steps of Horner's rule keep their rounding errors.
        Node tangent = table.lookup(row, 2);
        Node secant = h.fma(curvature, tangent);
        Node bend = tangent.sub(secant);
        Node lost = h.fma(curvature, bend);
        DoubleDouble value = DoubleDouble.fma(h, secant, table.lookup(row, 1));
        Node tail = h.fma(slopeExcess == 0 ? lost : lost.add(slopeExcess), value.low());
        return new Value(value.high(), tail, h, secant, bend);
    }
}
