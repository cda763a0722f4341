package dev.halfulp.internal.math.functions;

import static dev.halfulp.internal.ir.Node.Rarity.HARD_TO_ROUND;
import static dev.halfulp.internal.ir.Node.Rarity.SPECIAL_INPUT;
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
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The logarithm to a base in f32, correctly rounded for all 2^32 inputs.
 *
 * <p>With x = 2^e * m and a tabulated c near 1/m, log(x) = e * log(2) - log(c) + log(1 + r), where r = m * c - 1 is
 * exact. The sum is formed as a head and a tail in f32, and rounded twice, with the tail moved up and down by its error.
 * Where the two differ, f64 arithmetic decides between them. The trailing parts of log(2) and log(c) are under an ulp or so of the
 * head, so they cannot cancel much of a tail that matters, and the tail's error is a share of the tail.
 *
 * <p>That rounding test also finds the special inputs, whose values {@link LogArgument} has, because their estimate is NaN. r is computed
 * as x * (c * 2^-e) - 1, which lets +Inf and NaN through. Negative numbers, zeros and subnormals are first raised to the least normal
 * number, for which that factor overflows.
 */
final class ExactLog {
    /** The tail's error is this share of it. The sweep of all inputs shows that it is enough. */
    private static final double TAIL_ERROR = 0x1p-22;

    /** The table has c times this, so that c * 2^-e is a normal number for the largest x too. The code has s = SCALE * r. */
    private static final int SCALE = 4;

    /** Below this, SCALE * c * 2^-e overflows. It is where the row of 1 ends, in the lowest binade. */
    private static final double TINY = 0x1.1p-126;

    private final Table table;
    private final Table accurateTable;
    private final double[] slope;
    private final double[] ofTwo;
    private final double[] curvature;

    /** Takes a base's constants. The slope, the logarithm of 2 and the rows are leading and trailing parts. */
    ExactLog(String name, double[] slope, double[] ofTwo, double[] rows, double[] curvature) {
        double[] reciprocals =
                DoubleStream.of(LogConstants.RECIPROCALS).map(c -> SCALE * c).toArray();
        table = Table.of(name, F32, reciprocals, DoubleDouble.parts(rows, 0), DoubleDouble.parts(rows, 1));
        accurateTable = Table.of(name + "_accurate", F64, DoubleDouble.parts(rows, 1));
        this.slope = slope;
        this.ofTwo = ofTwo;
        this.curvature = IntStream.range(0, curvature.length)
                .mapToDouble(degree -> curvature[degree] / Math.powExact(SCALE, degree + 2))
                .toArray();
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
        Estimate estimate = ofNormal(Floats.atLeast(x, Float.MIN_NORMAL));
        Node isTiny = x.isGreater(0).and(x.isLess(TINY));
        Node ofSpecial =
                LogArgument.ofSpecial(x, isTiny.rare(SPECIAL_INPUT, ofTiny(x).rounded(), x));
        Node otherwise =
                Floats.isNotWithin(x, TINY, Float.MAX_VALUE).rare(SPECIAL_INPUT, ofSpecial, estimate.rounded());
        return estimate.ends.fails().rare(SPECIAL_INPUT, otherwise, estimate.ends.below());
    }

    /** The logarithm of a finite number over 1, plus a small term that has some absolute error. */
    Bracket bracketWith(Node x, Node term, double error) {
        Estimate estimate = ofNormal(x);
        // The term may cancel the tail, so the error is taken from the tail's parts: r^2, and a few ulps of the head.
        double share = 0x1.8p-23 / (SCALE * SCALE);
        Node scale = estimate.head.fma(0x1p-43 / share, estimate.square).add(error / share);
        return Bracket.of(estimate.head, estimate.tail.add(term), scale, share);
    }

    private Estimate ofNormal(Node x) {
        LogArgument argument = LogArgument.ofNormal(x, LogConstants.TABLE_START);
        Node row = argument.row(table);
        return new Estimate(argument, row, x.fma(argument.overScale(table.lookup(row, 0)), x.like(-SCALE)));
    }

    private Estimate ofTiny(Node x) {
        var argument = new LogArgument(x, LogConstants.TABLE_START);
        Node row = argument.row(table);
        return new Estimate(argument, row, argument.mantissa().fma(table.lookup(row, 0), x.like(-SCALE)));
    }

    private final class Estimate {
        private final Node row;
        private final Node e;
        private final Node s;
        private final Node square;
        private final Node ofRow;
        private final Node head;
        private final Node tail;
        private final Bracket ends;

        Estimate(LogArgument argument, Node row, Node s) {
            this.row = row;
            this.s = s;
            e = argument.scaledExponent();
            ofRow = table.lookup(row, 1);
            head = plusExponent(plusLinear(ofRow, s, 0), e, 0);
            // The head is taken from its terms, largest first. Each cancels most of what is left, so the first two
            // steps are exact.
            Node lost = plusLinear(plusExponent(head.neg(), e, 0).add(ofRow), s, 0);
            Node trailing = plusLinear(plusExponent(table.lookup(row, 2), e, 1), s, 1);
            square = s.mul(s);
            tail = square.fma(Polynomials.horner(s, curvature), lost.add(trailing));
            ends = Bracket.ofTail(head, tail, TAIL_ERROR);
        }

        Node rounded() {
            Node lower = ends.below().isLess(ends.above()).select(ends.below(), ends.above());
            Node upper = ends.above().isLess(ends.below()).select(ends.below(), ends.above());
            Node decided = exceeds(Floats.midpoint(lower, upper)).select(upper, lower);
            // The ends of a NaN are unordered, and need no decision.
            return lower.isLess(upper).rare(HARD_TO_ROUND, decided, ends.below());
        }

        /** Whether the logarithm lies above a midpoint. The head's distance from that is exact, and only the tail is rounded. */
        private Node exceeds(Node midpoint) {
            Node wideE = e.convert(F64);
            Node wideS = s.convert(F64);
            Node distance =
                    plusLinear(plusExponent(ofRow.convert(F64), wideE, 0).sub(midpoint), wideS, 0);
            Node trailing = plusLinear(plusExponent(accurateTable.lookup(row, 0), wideE, 1), wideS, 1);
            Node r = wideS.mul(1.0 / SCALE);
            Node curved = r.mul(r).mul(Polynomials.evenAndOdd(r, LogConstants.ACCURATE_SERIES));
            return curved.fma(slope[0] + slope[1], distance.add(trailing)).isGreater(0);
        }
    }

    /** Adds e times the leading or the trailing part of log(2). */
    private Node plusExponent(Node sum, Node scaledExponent, int part) {
        return ofTwo[part] == 0 ? sum : scaledExponent.fma(0x1p-23 * ofTwo[part], sum);
    }

    /** Adds r times the leading or the trailing part of the slope at 1. */
    private Node plusLinear(Node sum, Node s, int part) {
        return slope[part] == 0 ? sum : s.fma(slope[part] / SCALE, sum);
    }
}
