package dev.halfulp.internal.math;

import static dev.halfulp.internal.ir.Node.Rarity.HARD_TO_ROUND;
import static dev.halfulp.internal.ir.Type.F32;
import static dev.halfulp.internal.ir.Type.F64;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;

/**
 * The natural logarithm in f32, correctly rounded for all 2^32 inputs.
 *
 * <p>With x = 2^e * m and a tabulated c near 1/m, log(x) = e * ln(2) - log(c) + log(1 + r), where r = m * c - 1 is
 * exact. The sum is formed as a head and a tail in f32, and rounded twice, with the tail moved up and down by its error.
 * Where the two differ, f64 arithmetic decides between them. {@link LogArgument} has the special values.
 */
final class ExactLog {
    private static final Table TABLE =
            Table.of("log", F32, LogConstants.RECIPROCALS, LogConstants.LOGS_LEADING, LogConstants.LOGS_TRAILING);
    private static final Table ACCURATE_TABLE = Table.of("log_accurate", F64, LogConstants.LOGS_TRAILING);

    /** The tail's error as a share of its larger term. The sweep of all inputs shows that it is enough. */
    private static final double TAIL_ERROR = 0x1.8p-23;

    private ExactLog() {}

    static Node of(Node x) {
        var argument = new LogArgument(x, LogConstants.TABLE_START);
        Node row = argument.row(TABLE);
        Node e = argument.scaledExponent();
        Node r = argument.mantissa().fma(TABLE.lookup(row, 0), x.like(-1));

        // The leading parts are multiples of 2^-17 below 2^7, so their sum is exact. It is zero or larger than r, so
        // the rounding error of the head is exact too.
        Node leading = e.fma(0x1p-23 * LogConstants.LN2_LEADING, TABLE.lookup(row, 1));
        Node head = leading.add(r);
        Node trailing = e.fma(0x1p-23 * LogConstants.LN2_TRAILING, TABLE.lookup(row, 2));
        Node linear = leading.sub(head).add(r).add(trailing);
        Node square = r.mul(r);
        Node tail = square.fma(Polynomials.inPairs(r, square, LogConstants.EXACT_SERIES), linear);

        // Magnitudes order as integers do, and an integer maximum is one instruction everywhere.
        Node largerTerm = square.bits().max(trailing.abs().bits()).bitcast(F32);
        Node below = head.add(largerTerm.fma(-TAIL_ERROR, tail));
        Node above = head.add(largerTerm.fma(TAIL_ERROR, tail));
        Node decided = exceedsMidpoint(below, above, leading, e, row, r).select(above, below);
        return argument.withSpecialValues(below.differs(above).rare(HARD_TO_ROUND, decided, below));
    }

    /** Whether the logarithm lies above the midpoint of two neighbouring floats. */
    private static Node exceedsMidpoint(Node below, Node above, Node leading, Node e, Node row, Node narrowR) {
        Node r = narrowR.convert(F64);
        // These terms are all short, so the head's distance from the midpoint is exact and only the tail is rounded.
        Node distance = below.convert(F64)
                .add(above.convert(F64))
                .fma(-0.5, leading.convert(F64).add(r));
        Node trailing = e.convert(F64).fma(0x1p-23 * LogConstants.LN2_TRAILING, ACCURATE_TABLE.lookup(row, 0));
        Node series = Polynomials.horner(r, LogConstants.ACCURATE_SERIES);
        return r.mul(r).fma(series, distance.add(trailing)).isGreater(0);
    }
}
