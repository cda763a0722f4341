package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.Arrays;

/**
 * The sine, or with a quarter turn added the cosine, for arguments of any size. The infinities give NaN.
 *
 * <p>In f32, x = a + s, where a is a multiple of pi / 32 whose sine S and cosine C are in a table, and the result is
 * S cos(s) + C sin(s). The slow path, which large arguments take too, is one odd polynomial in the fraction of
 * {@link HalfTurns}. The double-double forms go by {@link QuarterTurns}.
 */
record SinCos(int quarterTurns) implements Forms {
    /** The rows of the f32 table, which cover half a turn. */
    private static final int STEPS = 32;

    /** Past this, two floats hold too little of pi. */
    private static final double F32_REACH = 0x1p16;

    /** The error in f32 is this share of the terms above the linear one, of the reduction's small term, and of a part of the value. */
    private static final double TAIL_ERROR = 0x1.4p-22;

    private static final double PART_OF_VALUE = 0x1p-20;

    @Override
    public Node exact(Node x, Node y) {
        Node tame = Exp.notTiny(x);
        NearestInteger n = NearestInteger.of(tame, STEPS / Math.PI, quarterTurns * STEPS / 2);
        Node sign = n.biasedBits()
                .shiftLeft(31 - Integer.numberOfTrailingZeros(STEPS))
                .and(Integer.MIN_VALUE);
        Node special = quarterTurns == 0 ? Floats.isOutside(x, Expm1.F32_TINY, Float.MAX_VALUE) : Floats.isNotFinite(x);
        Node ofSpecial = Floats.isNotFinite(x).select(x.like(Double.NaN).bits(), x.bits());
        Node slow = round(HalfTurns.of(x, quarterTurns).sine(), x, x);
        return estimate(tame, n)
                .orElse(
                        value -> value.bits().xor(sign).bitcast(Type.F32),
                        quarterTurns == 0
                                ? Floats.isOutside(x, Expm1.F32_TINY, F32_REACH)
                                : Floats.isBeyond(x, F32_REACH),
                        // Data may be full of large arguments, so the slow path is to be vector code too.
                        Floats.not(special).rare(Node.Rarity.SPECIAL_INPUT, slow, ofSpecial.bitcast(Type.F32)));
    }

    /** The result but for the sign of the whole half turns. */
    private static Bracket estimate(Node x, NearestInteger n) {
        double[] sines = Arrays.copyOf(CircleConstants.STEP_SINES, 2 * STEPS);
        double[] cosines = Arrays.copyOfRange(CircleConstants.STEP_SINES, STEPS, 3 * STEPS);
        Table table = Table.of(
                "sine",
                Type.F32,
                DoubleDouble.parts(sines, 0),
                DoubleDouble.parts(sines, 1),
                DoubleDouble.parts(cosines, 0),
                DoubleDouble.parts(cosines, 1));
        Node row = n.biasedBits();
        Node sine = table.lookup(row, 0);
        Node cosine = table.lookup(row, 2);
        Node steps = n.value();
        Node r = steps.fma(-CircleConstants.STEP[0], x);
        Node small = steps.mul(-CircleConstants.STEP[1]);
        Node s = r.add(small);
        Node square = s.mul(s);

        DoubleDouble tangent = DoubleDouble.fma(cosine, r, sine);
        Node linear = cosine.fma(small, table.lookup(row, 3).fma(s, table.lookup(row, 1)))
                .add(tangent.low());
        Node curvature = sine.fma(
                Polynomials.horner(square, CircleConstants.STEP_COSINE),
                cosine.mul(s).mul(Polynomials.horner(square, CircleConstants.STEP_SINE)));
        Node scale = square.fma(curvature.abs(), tangent.high().abs().fma(PART_OF_VALUE, small.abs()));
        return Bracket.of(tangent.high(), square.fma(curvature, linear), scale, TAIL_ERROR);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node huge = Routine.of(
                        Type.F64,
                        2,
                        wide -> precise(wide.getFirst(), wide.getLast()).rounded())
                .call(x, x);
        Node moderate = QuarterTurns.ofModerate(x).sine(quarterTurns, 9, 2).rounded();
        Node ofTiny = quarterTurns == 0 ? x : x.like(1);
        return finish(
                x,
                isHuge(x)
                        .rare(
                                Node.Rarity.HARD_TO_ROUND,
                                huge,
                                x.abs().isLess(Expm1.TINY).select(ofTiny, moderate)));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return QuarterTurns.ofAny(x).sine(quarterTurns, 11, 4);
    }

    private static Node isHuge(Node x) {
        return x.abs().isGreater(QuarterTurns.MODERATE).and(x.abs().isLess(Double.POSITIVE_INFINITY));
    }

    private static Node finish(Node x, Node result) {
        return Floats.isNotFinite(x)
                .rare(Node.Rarity.SPECIAL_INPUT, x.like(Double.NaN).bits(), result.bits())
                .bitcast(x.type());
    }
}
