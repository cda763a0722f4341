package dev.halfulp.internal.math.functions;

import static dev.halfulp.internal.ir.Node.Rarity.HARD_TO_ROUND;
import static dev.halfulp.internal.ir.Node.Rarity.SPECIAL_INPUT;
import static dev.halfulp.internal.ir.Type.F32;
import static dev.halfulp.internal.ir.Type.F64;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.tables.ExpConstants;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.function.UnaryOperator;

/**
 * e^x, 2^x and 10^x in f32, correctly rounded for all 2^32 inputs.
 *
 * <p>The result is 2^(n / 16) * e^(r + rest), where n is an integer, r is a float of at most ln(2) / 32, and the rest is tiny.
 * A table has a float t near each 2^(j / 16), and what that falls short by joins the rest. The head is t + t * r, and the tail
 * all else. They are rounded twice, with the tail moved up and down by its error, and where the two differ f64 arithmetic
 * decides between them.
 */
final class ExactExp {
    private static final int ROW_BITS = 4;
    private static final int ROWS = 1 << ROW_BITS;
    private static final int MIN_NORMAL = 1 << 23;

    private static final Table TABLE = Tables.ofRows("exp", F32, 2, ExpConstants.POWERS);
    private static final Table ACCURATE_TABLE = Table.of("exp_accurate", F64, Tables.column(ExpConstants.POWERS, 2, 1));

    /** The tail's error is this share of it. The sweep of all inputs shows that it is enough. */
    private static final double TAIL_ERROR = 0x1.8p-21;

    private final Node x;
    private final Node special;
    private final Node subnormal;

    /** The argument, or where the result is 0, infinite or NaN, one nearby. */
    private final Node tame;

    private final NearestInteger n;

    /** Takes the argument whose result is 2. */
    private ExactExp(Node x, double octave) {
        this.x = x;
        special = Floats.isBeyond(x, 125 * octave);
        Node above = x.isGreater(-152 * octave).select(x, x.like(-152 * octave));
        Node within = above.isLess(128.5 * octave).select(above, x.like(128.5 * octave));
        Node bounded = special.rare(SPECIAL_INPUT, within, x);
        tame = Exp.notTiny(bounded);
        float nearest = (float) (-126 * octave);
        subnormal = x.isLess(nearest < -126 * octave ? Math.nextUp(nearest) : nearest);
        // To base 2 no product is needed, and the value is n / 16.
        n = octave == 1 ? NearestInteger.inUnitsOf(bounded, 1.0 / ROWS) : NearestInteger.of(tame, ROWS / octave, 0);
    }

    static Node natural(Node x) {
        var power = new ExactExp(x, LogConstants.LN2);
        Node steps = power.n.value();
        Node r = steps.fma(-ExpConstants.LN2[0] / ROWS, power.tame);
        UnaryOperator<Node> rest =
                shortfall -> steps.convert(shortfall.type()).fma(-ExpConstants.LN2[1] / ROWS, shortfall);
        Node small = rest.apply(power.shortfall());
        return power.of(r, small, r.add(small), rest);
    }

    static Node binary(Node x) {
        var power = new ExactExp(x, 1);
        return power.ofProduct(power.tame.sub(power.n.value()), ExpConstants.LN2, UnaryOperator.identity());
    }

    static Node decimal(Node x) {
        var power = new ExactExp(x, LogConstants.LOG10_2[0]);
        Node steps = power.n.value();
        double perStep = -ExpConstants.LOG10_2[1] / ROWS * (ExpConstants.LN10[0] + ExpConstants.LN10[1]);
        return power.ofProduct(
                steps.fma(-ExpConstants.LOG10_2[0] / ROWS, power.tame),
                ExpConstants.LN10,
                shortfall -> steps.convert(shortfall.type()).fma(perStep, shortfall));
    }

    private Node shortfall() {
        return TABLE.lookup(n.biasedBits(), 1);
    }

    /** Where r is the rounded product of f and the logarithm of the base. The function adds what the reduction to f has lost. */
    private Node ofProduct(Node f, double[] logOfBase, UnaryOperator<Node> withLost) {
        Node r = f.mul(logOfBase[0]);
        Node excess = f.fma(-logOfBase[0], r);
        UnaryOperator<Node> withTrailingParts =
                lost -> f.convert(lost.type()).fma(logOfBase[1], lost).sub(excess.convert(lost.type()));
        Node lost = withLost.apply(shortfall());
        return of(
                r,
                withTrailingParts.apply(lost),
                f.fma(logOfBase[0], lost),
                shortfall -> withTrailingParts.apply(withLost.apply(shortfall)));
    }

    /** Takes the rest in f32, an s near r plus the rest, and what gives the rest in f64 from the table's share of it. */
    private Node of(Node r, Node small, Node s, UnaryOperator<Node> rest) {
        Node row = n.biasedBits();
        Node t = TABLE.lookup(row, 0);
        Node square = s.mul(s);
        Node curvature = Polynomials.horner(s, ExpConstants.CURVATURE);
        Node head = t.fma(r, t);
        Node tail = t.fma(square.fma(curvature, small), t.fma(r, t.sub(head)));

        // A subnormal result rounds as it would with the least normal number added.
        Node exponent = row.shiftRight(ROW_BITS).shiftLeft(23);
        Node offset = subnormal.select(exponent.like(MIN_NORMAL).sub(exponent).bitcast(F32), x.like(0));
        Node raised = offset.add(head);
        Node leading = special.rare(SPECIAL_INPUT, raised, head);
        Node trailing = special.rare(SPECIAL_INPUT, offset.sub(raised).add(head).add(tail), tail);

        Bracket ends = Bracket.ofTail(leading, trailing, TAIL_ERROR);
        Node below = ends.below().bits().apply(Op.MIN, ends.above().bits()).bitcast(F32);
        Node above = ends.below().bits().max(ends.above().bits()).bitcast(F32);
        Node midpoint = Floats.midpoint(below, above).sub(offset.convert(F64));
        Node decided = exceeds(midpoint, t.convert(F64), r.convert(F64), rest.apply(ACCURATE_TABLE.lookup(row, 0)))
                .select(above, below);
        Node bits = ends.below()
                .differs(ends.above())
                .rare(HARD_TO_ROUND, decided, ends.below())
                .bits()
                .add(exponent);
        Node ofSpecial = subnormal.select(
                bits.sub(MIN_NORMAL),
                bits.apply(Op.MIN, x.like(Double.POSITIVE_INFINITY).bits()));
        return special.rare(SPECIAL_INPUT, Floats.unlessNaN(x, ofSpecial.bitcast(F32)), bits.bitcast(F32));
    }

    /** Whether the power lies above a midpoint. The head's distance from that is exact, and only the tail is rounded. */
    private static Node exceeds(Node midpoint, Node t, Node r, Node rest) {
        Node s = r.add(rest);
        Node tail = s.mul(s).fma(Polynomials.horner(s, ExpConstants.ACCURATE_CURVATURE), rest);
        return t.fma(tail, t.fma(r, t.sub(midpoint))).isGreater(0);
    }
}
