package dev.halfulp.internal.math.functions;

import static dev.halfulp.internal.ir.Node.Rarity.HARD_TO_ROUND;
import static dev.halfulp.internal.ir.Type.F32;
import static dev.halfulp.internal.ir.Type.F64;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.LogConstants;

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

    static ExactLog natural() {
        return new ExactLog(
                "log",
                LogConstants.NATURAL_SLOPE,
                LogConstants.NATURAL_OF_TWO,
                LogConstants.NATURAL_ROWS,
                LogConstants.NATURAL_CURVATURE);
    }

    Node of(Node x) {
        var argument = new LogArgument(x, LogConstants.TABLE_START);
        var estimate = new Estimate(argument);
        Bracket ends = Bracket.of(estimate.head, estimate.tail, estimate.scale, TAIL_ERROR * slope[0]);
        Node decided =
                estimate.exceeds(Floats.midpoint(ends.below(), ends.above())).select(ends.above(), ends.below());
        return argument.withSpecialValues(
                ends.below().differs(ends.above()).rare(HARD_TO_ROUND, decided, ends.below()));
    }

    /** The logarithm of a positive normal number, plus a small term that has some absolute error. */
    Bracket bracketWith(Node x, Node term, double error) {
        var estimate = new Estimate(LogArgument.ofNormal(x, LogConstants.TABLE_START));
        double share = TAIL_ERROR * slope[0];
        return Bracket.of(estimate.head, estimate.tail.add(term), estimate.scale.add(error / share), share);
    }

    private final class Estimate {
        private final Node row;
        private final Node e;
        private final Node r;
        private final Node leading;
        private final Node head;
        private final Node tail;
        private final Node scale;

        Estimate(LogArgument argument) {
            row = argument.row(table);
            e = argument.scaledExponent();
            r = argument.mantissa().fma(table.lookup(row, 0), e.like(-1));

            // The leading parts are so short that their sum is exact. It is zero or larger than the term in r,
            // so what the head's rounding has lost can be found.
            leading = plusProduct(table.lookup(row, 1), e, 0x1p-23 * ofTwo[0]);
            head = plusProduct(leading, r, slope[0]);
            Node linear = plusProduct(leading.sub(head), r, slope[0]).add(trailing(table.lookup(row, 2), e, r));
            Node square = r.mul(r);
            tail = square.fma(Polynomials.inPairs(r, square, curvature), linear);
            scale = leading.abs().fma(TRAILING_SHARE / slope[0], square);
        }

        /** Whether the logarithm lies above a midpoint. The head's distance from that is exact, and only the tail is rounded. */
        Node exceeds(Node midpoint) {
            Node wideR = r.convert(F64);
            Node distance = plusProduct(leading.convert(F64).sub(midpoint), wideR, slope[0]);
            Node linear = distance.add(trailing(accurateTable.lookup(row, 0), e.convert(F64), wideR));
            Node curved = wideR.mul(wideR).mul(Polynomials.horner(wideR, LogConstants.ACCURATE_SERIES));
            return plusProduct(linear, curved, slope[0] + slope[1]).isGreater(0);
        }
    }

    private Node trailing(Node ofRow, Node e, Node r) {
        return plusProduct(plusProduct(ofRow, e, 0x1p-23 * ofTwo[1]), r, slope[1]);
    }

    /** An fma, or less where a base makes the factor 0 or 1. */
    private static Node plusProduct(Node sum, Node term, double factor) {
        return factor == 0 ? sum : factor == 1 ? sum.add(term) : term.fma(factor, sum);
    }
}
