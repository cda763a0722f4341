package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;

/**
 * A concave function of a positive f32, from a table of polynomials. Each row's centre is chosen by Gal's method, so that one
 * float holds the value there, and one the slope, to a dozen more bits than their own.
 *
 * @param table for each row, the centre and the coefficients from degree 0
 * @param offset what is added to x before its row is read from the bits
 * @param shift the lowest of those bits
 * @param slopeExcess what is to be added to the slope of every row
 */
record Piecewise(Table table, double offset, int shift, double slopeExcess) {
    static final int COLUMNS = 8;

    /** The error is this share of the terms above the linear one, and of a part of the value that stands for the table's. */
    private static final double ERROR = 0x1.8p-24;

    Bracket of(Node x, double partOfValue) {
        Node row = x.add(offset).bits().shiftRightUnsigned(shift);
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
        return Bracket.of(value.high(), tail, bend.fma(h, value.high().mul(partOfValue)), ERROR);
    }
}
