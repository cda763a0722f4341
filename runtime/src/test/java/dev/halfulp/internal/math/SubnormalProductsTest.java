package dev.halfulp.internal.math;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.halfulp.Accuracy;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Intel's processors take over a hundred cycles for a product or quotient that has a subnormal operand or result. */
class SubnormalProductsTest {
    private static final Set<Op> SLOW = Set.of(Op.MUL, Op.FMA, Op.DIV);

    @ParameterizedTest
    @EnumSource(MathFunction.class)
    void aSubnormalArgumentReachesNone(MathFunction function) {
        for (Accuracy accuracy : Accuracy.values()) {
            Routine routine =
                    function.routine(Type.F32, Internals.form(accuracy)).inlined();
            List<Node> watched = Graphs.inOrder(routine.outputs(), SubnormalProductsTest::vectorOperands).stream()
                    .filter(node ->
                            node instanceof Node.Apply apply && apply.type().isFloat() && SLOW.contains(apply.op()))
                    .flatMap(node -> Stream.concat(node.operands().stream(), Stream.of(node)))
                    .toList();
            var interpreter = new Interpreter(routine.withOutputs(watched));
            var random = new SplittableRandom(1);
            for (int sample = 0; sample < 1000; sample++) {
                float x = Float.MIN_VALUE * random.nextInt(-(1 << 23) + 1, 1 << 23);
                float y = (float) random.nextDouble(-8, 8);
                interpreter.evaluate(slot -> Type.F32.encode(slot == 0 ? x : y), _ -> 0);
                for (int i = 0; i < watched.size(); i++) {
                    assertFalse(
                            isSubnormal(watched.get(i).type(), interpreter.output(i)),
                            () -> accuracy + " of " + x + " and " + y);
                }
            }
        }
    }

    /** What a vector may compute for all its lanes. */
    private static List<Node> vectorOperands(Node node) {
        return node instanceof Node.Rare rare && rare.rarity() == Node.Rarity.HARD_TO_ROUND
                ? rare.commonOperands()
                : node.operands();
    }

    private static boolean isSubnormal(Type type, long bits) {
        double size = Math.abs(type.decode(bits));
        return size > 0 && size < (type == Type.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL);
    }
}
