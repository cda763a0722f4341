package dev.halfulp.internal.math;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Most graphics cards are 32 or 64 times slower in f64 than in f32. */
class SlowPathTest {
    private static final int SAMPLES = 200_000;

    @ParameterizedTest
    @EnumSource(names = {"TANH", "SIGMOID", "ERF", "EXPM1", "LOG1P", "SIN", "COS"})
    void fewGaussianInputsMeetF64(MathFunction function) {
        Routine routine = function.routine(Type.F32, Form.EXACT);
        List<Node> common = Graphs.inOrder(routine.outputs(), Node::commonOperands);
        assertTrue(common.stream().noneMatch(node -> node.type() == Type.F64));

        Node anyBranch = common.stream()
                .filter(Node.Rare.class::isInstance)
                .map(rare -> ((Node.Rare) rare).condition())
                .reduce(Node::or)
                .orElseThrow();
        var interpreter = new Interpreter(routine.withOutputs(List.of(anyBranch)));
        var random = new SplittableRandom(1);
        long slow = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            double x = random.nextGaussian();
            // Outside the domain the branch gives NaN at once.
            if (function != MathFunction.LOG1P || x > -1) {
                interpreter.evaluate(_ -> Type.F32.encode(x), _ -> 0);
                slow += interpreter.output(0);
            }
        }
        assertTrue(slow < 0.004 * SAMPLES, slow + " of " + SAMPLES);
    }
}
