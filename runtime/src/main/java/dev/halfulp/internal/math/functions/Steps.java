package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.tables.CircleConstants;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * An f32 angle as a + r + small, where a is a multiple of pi / 32 whose sine and cosine are in a table, and r is exact. The table
 * covers half a turn, so both have the wrong sign after an odd number of half turns.
 */
record Steps(Node row, Node r, Node small) {
    /** Past this, two floats hold too little of pi. */
    private static final double REACH = 0x1p16;

    private static final int ROWS = 32;
    private static final Table TABLE = table();

    private static Table table() {
        double[] sines = Arrays.copyOf(CircleConstants.STEP_SINES, 2 * ROWS);
        double[] cosines = Arrays.copyOfRange(CircleConstants.STEP_SINES, ROWS, 3 * ROWS);
        return Table.of(
                "sine",
                Type.F32,
                DoubleDouble.parts(sines, 0),
                DoubleDouble.parts(sines, 1),
                DoubleDouble.parts(cosines, 0),
                DoubleDouble.parts(cosines, 1));
    }

    /** Of the angle plus some quarter turns. */
    static Steps of(Node x, int quarterTurns) {
        Node tame = Exp.notTiny(x);
        NearestInteger n = NearestInteger.of(tame, ROWS / Math.PI, quarterTurns * ROWS / 2);
        Node steps = n.value();
        return new Steps(
                n.biasedBits(), steps.fma(-CircleConstants.STEP[0], tame), steps.mul(-CircleConstants.STEP[1]));
    }

    DoubleDouble sine() {
        return DoubleDouble.lookup(TABLE, row, 0);
    }

    DoubleDouble cosine() {
        return DoubleDouble.lookup(TABLE, row, 2);
    }

    /** A value, negated after an odd number of half turns. */
    Node signed(Node value) {
        Node sign = row.shiftLeft(31 - Integer.numberOfTrailingZeros(ROWS)).and(Integer.MIN_VALUE);
        return value.bits().xor(sign).bitcast(Type.F32);
    }

    /** The result of sin, cos or tan, given an estimate and the slow path. The odd ones of a tiny angle give that angle. */
    static Node result(Node x, boolean odd, Bracket estimate, UnaryOperator<Node> finish, Node slow) {
        return estimate.orElse(
                finish,
                odd ? Floats.isOutside(x, Expm1.F32_TINY, REACH) : Floats.isBeyond(x, REACH),
                odd ? Floats.isOutside(x, Expm1.F32_TINY, Float.MAX_VALUE) : Floats.isNotFinite(x),
                Floats.nanIf(Floats.isNotFinite(x), x),
                Node.Rarity.SPECIAL_INPUT,
                slow);
    }
}
