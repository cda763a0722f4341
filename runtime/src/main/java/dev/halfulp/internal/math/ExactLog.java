package dev.halfulp.internal.math;

import static dev.halfulp.internal.ir.Node.Rarity.HARD_TO_ROUND;
import static dev.halfulp.internal.ir.Type.F32;
import static dev.halfulp.internal.ir.Type.F64;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;

/**
 * The logarithm to a base in f32, correctly rounded for all 2^32 inputs.
 *
 * <p>With x = 2^e * m and a tabulated c near 1/m, log(x) = e * log(2) - log(c) + log(1 + r), where r = m * c - 1 is
 * exact. The sum is formed as a head and a tail in f32, and rounded twice, with the tail moved up and down by its error.
 * Where the two differ, f64 arithmetic decides between them. {@link LogArgument} has the special values.
 */
final class ExactLog {
    /**
     * The tail's error is this share of the slope times r^2, and of the trailing parts, for which a share of the leading ones stands.
     * The sweep of all inputs shows that it is enough.
     */
    private static final double TAIL_ERROR = 0x1.8p-23;

    private static final double TRAILING_SHARE = 0x1p-17;

    private final Table table;
    private final Table accurateTable;
    private final double[] slope;
    private final double[] ofTwo;
    private final double[] curvature;

    /** Takes a base's constants. All but the curvature are leading and trailing parts. */
    ExactLog(String name, double[] slope, double[] ofTwo, double[] rows, double[] curvature) {
        table = Table.of(name, F32, LogConstants.RECIPROCALS, DoubleDouble.parts(rows, 0), DoubleDouble.parts(rows, 1));
        accurateTable = Table.of(name + "_accurate", F64, DoubleDouble.parts(rows, 1));
        this.slope = slope;
        this.ofTwo = ofTwo;
        this.curvature = curvature;
    }

    Node of(Node x) {
        var argument = new LogArgument(x, LogConstants.TABLE_START);
        Node row = argument.row(table);
        Node e = argument.scaledExponent();
        Node r = argument.mantissa().fma(table.lookup(row, 0), x.like(-1));

        // The leading parts are so short that their sum is exact. It is zero or larger than the term in r, so what the
        // head's rounding has lost can be found.
        Node leading = plusProduct(table.lookup(row, 1), e, 0x1p-23 * ofTwo[0]);
        Node head = plusProduct(leading, r, slope[0]);
        Node trailing = trailing(table.lookup(row, 2), e, r);
        Node linear = plusProduct(leading.sub(head), r, slope[0]).add(trailing);
        Node square = r.mul(r);
        Node tail = square.fma(Polynomials.inPairs(r, square, curvature), linear);

        Node scale = leading.abs().fma(TRAILING_SHARE / slope[0], square);
        double error = TAIL_ERROR * slope[0];
        Node below = head.add(scale.fma(-error, tail));
        Node above = head.add(scale.fma(error, tail));
        Node decided =
                exceeds(Floats.midpoint(below, above), leading, e, row, r).select(above, below);
        return argument.withSpecialValues(below.differs(above).rare(HARD_TO_ROUND, decided, below));
    }

    /** Whether the logarithm lies above a midpoint. The head's distance from that is exact, and only the tail is rounded. */
    private Node exceeds(Node midpoint, Node leading, Node e, Node row, Node narrowR) {
        Node r = narrowR.convert(F64);
        Node distance = plusProduct(leading.convert(F64).sub(midpoint), r, slope[0]);
        Node linear = distance.add(trailing(accurateTable.lookup(row, 0), e.convert(F64), r));
        Node curved = r.mul(r).mul(Polynomials.horner(r, LogConstants.ACCURATE_SERIES));
        return plusProduct(linear, curved, slope[0] + slope[1]).isGreater(0);
    }

    private Node trailing(Node ofRow, Node e, Node r) {
        return plusProduct(plusProduct(ofRow, e, 0x1p-23 * ofTwo[1]), r, slope[1]);
    }

    /** An fma, or less where a base makes the factor 0 or 1. */
    private static Node plusProduct(Node sum, Node term, double factor) {
        return factor == 0 ? sum : factor == 1 ? sum.add(term) : term.fma(factor, sum);
    }
}
