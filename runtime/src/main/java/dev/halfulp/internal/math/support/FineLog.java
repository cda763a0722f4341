package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.function.BinaryOperator;

/**
 * What the exact f32 forms that are made of a logarithm share: that of a pair of floats, as a head and a tail. It is the method
 * of {@code ExactLog} with a longer table, and with the trailing float joining the reduced argument.
 *
 * @param scale what the error is {@link #ERROR} of
 */
public record FineLog(Node head, Node tail, Node scale) {
    /** Up to this, the reciprocal of the argument is a normal float. */
    public static final double REACH = 0x1p125;

    private static final double ERROR = 0x1.8p-23;

    /** The scale is the square of the reduced argument, and this part of the leading terms, which stands for the trailing ones. */
    private static final double TRAILING_SHARE = 0x1p-13;

    private static final Table TABLE = Table.of(
            "log_fine",
            Type.F32,
            LogConstants.FINE_RECIPROCALS,
            DoubleDouble.parts(LogConstants.FINE_ROWS, 0),
            DoubleDouble.parts(LogConstants.FINE_ROWS, 1));

    public static FineLog of(Node x) {
        return of(x, (_, sum) -> sum);
    }

    public static FineLog of(DoubleDouble x) {
        return of(x.high(), x.low()::fma);
    }

    /** The function adds the trailing float, times a factor, to a sum. */
    private static FineLog of(Node x, BinaryOperator<Node> withTrailingPart) {
        LogArgument argument = LogArgument.ofNormal(x, LogConstants.FINE_TABLE_START);
        Node row = argument.row(TABLE);
        Node e = argument.scaledExponent();
        Node c = TABLE.lookup(row, 0);
        Node r = argument.mantissa().fma(c, c.like(-1));
        Node shrink = argument.overScale(c);
        Node s = withTrailingPart.apply(shrink, r);

        // Near 1 the head is x - 1, and nothing is lost from it.
        Node leading = e.fma(0x1p-23 * LogConstants.FINE_OF_TWO[0], TABLE.lookup(row, 1));
        Node head = leading.add(s);
        Node lost = withTrailingPart.apply(shrink, leading.sub(head).add(r));
        Node linear = lost.add(e.fma(0x1p-23 * LogConstants.FINE_OF_TWO[1], TABLE.lookup(row, 2)));
        Node square = s.mul(s);
        Node tail = square.fma(Polynomials.cubic(s, square, LogConstants.FINE_CURVATURE), linear);
        return new FineLog(head, tail, leading.abs().fma(TRAILING_SHARE, square));
    }

    /** With a small term added to the tail. */
    public FineLog plus(Node term) {
        return new FineLog(head, tail.add(term), scale);
    }

    /** For an argument that is exact. */
    public Bracket bracket() {
        return Bracket.of(head, tail, scale, ERROR);
    }

    /** For an argument that is the result of a few operations on pairs. */
    public Bracket bracketOfComputed() {
        return Bracket.of(head, tail, scale.add(0x1p-45 / ERROR), ERROR);
    }

    /** For a positive logarithm that has a further error of at most a share of itself. */
    public Bracket bracketWithError(double share) {
        return Bracket.of(head, tail, head.fma(share / ERROR, scale), ERROR);
    }
}
