package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** RotaryEmbedding, as ONNX has it and as ONNX Runtime does. It turns pairs of each head's elements by the angles of their token. */
final class RotaryEmbedding {
    private final boolean isInterleaved;
    private final long headCount;
    private final long turnedLength;

    private RotaryEmbedding(Node node) {
        isInterleaved = node.flag("interleaved", false);
        headCount = node.integer("num_heads", 0);
        turnedLength = node.integer("rotary_embedding_dim", 0);
    }

    static void addTo(Operators table) {
        table.add("RotaryEmbedding", 3, 4, node -> {
            var rotary = new RotaryEmbedding(node);
            return Lowering.of(in -> {
                UnaryOperator<Term> ofTokens =
                        cache -> in.has(3) ? Moves.gather(cache, Shapes.axis(0, cache.rank()), in.get(3)) : cache;
                return rotary.turn(in.get(0), rotary.headCount, ofTokens.apply(in.get(1)), ofTokens.apply(in.get(2)));
            });
        });
        table.addMicrosoft("RotaryEmbedding", 4, 4, 1, node -> {
            node.choice("scale", "1.0");
            node.choice("is_packed_batching", "0");
            return Lowering.of(new RotaryEmbedding(node)::ofOnnxRuntime);
        });
    }

    /**
     * ONNX Runtime's form. If it is given a single position, that is the first token's, and the others count on from
     * it.
     */
    private Term ofOnnxRuntime(Inputs in) {
        Term x = in.get(0);
        Term given = in.get(1);
        Term positions = given.rank() == 2
                ? given
                : add(
                        Moves.reshape(given, 1, 1),
                        cast(Moves.range((int) x.shape[Shapes.axis(-2, x.rank())]), given.type));
        UnaryOperator<Term> ofTokens = cache -> Moves.gather(cache, Shapes.axis(0, cache.rank()), positions);
        long heads = headCount > 0
                ? headCount
                : x.columns() / Math.max(2L * in.get(2).columns(), 1);
        return turn(x, heads, ofTokens.apply(in.get(2)), ofTokens.apply(in.get(3)));
    }

    private Term turn(Term x, long heads, Term cosines, Term sines) {
        // The work keeps the order of the input's axes, so that nothing is transposed.
        Term byHead = Attention.heads(x, heads);
        Term wide = cast(x.rank() == 3 ? Moves.transpose(byHead, 0, 2, 1, 3) : x, x.type.arithmetic());
        long length = turnedLength == 0 ? wide.columns() : turnedLength;
        long half = length / 2;
        if (length > wide.columns()
                || length != 2L * cosines.columns()
                || cosines.rank() != 3
                || !Arrays.equals(cosines.shape, sines.shape)) {
            throw new IllegalArgumentException(
                    "the cosines " + cosines + " and sines " + sines + " do not fit the heads " + byHead);
        }
        int headAxis = x.rank() == 3 ? 2 : 1;
        long[] ofAngles = Shapes.splice(cosines.shape, headAxis, headAxis, 1);
        Term cos = Moves.reshape(cast(cosines, wide.type), ofAngles);
        Term sin = Moves.reshape(cast(sines, wide.type), ofAngles);
        Term a = Moves.slice(wide, 3, 0, half, isInterleaved ? 2 : 1);
        Term b = Moves.slice(wide, 3, isInterleaved ? 1 : half, half, isInterleaved ? 2 : 1);
        List<Term> turned = List.of(sub(mul(a, cos), mul(b, sin)), add(mul(b, cos), mul(a, sin)));

        var parts = new ArrayList<>(isInterleaved ? List.of(interleaved(turned)) : turned);
        parts.add(Moves.slice(wide, 3, length, wide.columns() - length, 1));
        return Moves.reshape(cast(Moves.concat(parts, 3), x.type), x.shape);
    }

    private static Term interleaved(List<Term> parts) {
        List<Term> columns = parts.stream()
                .map(part -> Moves.reshape(part, Shapes.splice(part.shape, 4, 4, 1)))
                .toList();
        return AxisOperators.mergeFrom(Moves.concat(columns, 4), 3);
    }
}
