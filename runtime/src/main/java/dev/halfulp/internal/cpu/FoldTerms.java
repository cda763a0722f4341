package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a {@link Fold} reduces.
 *
 * @param routine gives the term, or two factors, for each element; with pairs, for the first of each pair and then for the second
 * @param firstWidened the inputs from this one on are read from {@link Frame#widened}
 * @param pairs whether each input element stands for two terms, as an i32 does for two halves
 * @param guard if present, an i32 in which a set top bit of either half makes the block's sum an infinity or NaN
 */
record FoldTerms(Routine routine, int firstWidened, boolean pairs, Optional<Node> guard) {
    private static final int SIGN_AND_MAGNITUDE = 0x8fffe000;

    /** What a half is to be multiplied by once its bits lie in a float. */
    static final double HALF_SCALE = 0x1p112;

    FoldTerms(Routine routine, int firstWidened) {
        this(routine, firstWidened, false, Optional.empty());
    }

    /**
     * For a sum of halves or of their products as they stand, the terms widened in registers, so that the stream from
     * memory never pauses. Infinities and NaNs only make the result not finite, and such a block must be done again.
     */
    static Optional<FoldTerms> ofHalves(Routine source) {
        var halves = new ArrayList<Node>();
        for (Node output : source.outputs()) {
            if (!(output instanceof Node.Apply apply
                    && apply.op() == Op.CONVERT
                    && apply.type() == Type.F32
                    && apply.operands().getFirst() instanceof Node.Input half
                    && half.type() == Type.F16)) {
                return Optional.empty();
            }
            halves.add(new Node.Input(Type.I32, half.slot()));
        }
        var outputs = new ArrayList<Node>();
        for (boolean second : List.of(false, true)) {
            Node scaled = unscaled(halves.getFirst(), second).mul(HALF_SCALE);
            // One factor takes the scale of both, which overflows exactly if it is an infinity or NaN.
            outputs.addAll(
                    halves.size() == 1
                            ? List.of(scaled)
                            : List.of(scaled.mul(HALF_SCALE), unscaled(halves.getLast(), second)));
        }
        var routine = new Routine(Collections.nCopies(source.inputs().size(), Type.I32), List.of(), outputs);
        return Optional.of(new FoldTerms(
                routine,
                source.inputs().size(),
                true,
                Optional.of(halves.getLast().and(0x7c007c00).add(0x04000400))));
    }

    /** One of a pair of finite halves, over {@link #HALF_SCALE}. */
    static Node unscaled(Node pair, boolean second) {
        boolean upper = second == ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
        return (upper ? pair : pair.shiftLeft(Short.SIZE))
                .shiftRight(3)
                .and(SIGN_AND_MAGNITUDE)
                .bitcast(Type.F32);
    }

    /** The outputs, then any guard. */
    List<Node> roots() {
        return Stream.concat(routine.outputs().stream(), guard.stream()).toList();
    }

    int phases() {
        return pairs ? 2 : 1;
    }

    String fingerprint() {
        return firstWidened + " " + pairs + routine.withOutputs(roots()).fingerprint();
    }
}
