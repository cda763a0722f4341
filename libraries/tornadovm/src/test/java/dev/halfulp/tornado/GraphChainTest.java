package dev.halfulp.tornado;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Expr;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import uk.ac.manchester.tornado.api.AccessorParameters;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.IntArray;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

public class GraphChainTest {
    public static void twice(FloatArray from, FloatArray to) {
        for (@Parallel int i = 0; i < from.getSize(); i++) {
            to.set(i, 2 * from.get(i));
        }
    }

    @Test
    void theExampleOfTheManual() throws IOException {
        var x = new FloatArray(1001);
        var doubled = new FloatArray(1001);
        var logs = new FloatArray(1001);
        var result = new FloatArray(1001);
        // start of the example
        TaskGraph before = new TaskGraph("before")
                .transferToDevice(DataTransferMode.EVERY_EXECUTION, x)
                .task("twice", GraphChainTest::twice, x, doubled)
                .persistOnDevice(doubled);
        TaskGraph exact = ExactGraph.of(
                        "exact", logs, doubled, v -> v.log().mul(0.1).add(1))
                .consumeFromDevice("before", doubled)
                .persistOnDevice(logs);
        TaskGraph after = new TaskGraph("after")
                .consumeFromDevice("exact", logs)
                .task("twice", GraphChainTest::twice, logs, result)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, result);
        try (var chain = new GraphChain(before, exact, after)) {
            x.init(3);
            chain.execute();
            // end of the example
            assertEquals(2 * ((float) Math.log(6) * 0.1f + 1), result.get(1000));
            x.init(0x1p-100f);
            chain.execute();
            assertEquals(2 * ((float) Math.log(0x1p-99) * 0.1f + 1), result.get(0));
        }
        assertEquals(0, doubled.get(0), "the values between the graphs never came to the host");
        assertEquals(0, logs.get(0));
        String source = Files.readString(Needs.repository()
                .resolve("libraries/tornadovm/src/test/java/dev/halfulp/tornado/GraphChainTest.java"));
        String example = source.substring(source.indexOf("TaskGraph before"), source.indexOf("// end of"));
        assertTrue(Files.readString(Needs.repository().resolve("docs/tornadovm.md"))
                .replaceAll("\\s", "")
                .contains(example.replaceAll("\\s", "")));
    }

    @Test
    void halvesAndDoublesInPlaceAndNamedTwice() {
        var halves = new HalfFloatArray(9);
        halves.getSegment().setAtIndex(JAVA_SHORT, 8, Float.floatToFloat16(3));
        var doubles = DoubleArray.fromElements(2, 3);
        try (var chain = new GraphChain(squared("halves", halves), squared("doubles", doubles))) {
            chain.execute();
        }
        assertEquals(9, halves.get(8).getFloat32());
        assertArrayEquals(new double[] {4, 9}, doubles.toHeapArray());
    }

    private static TaskGraph squared(String name, TornadoNativeArray x) {
        return ExactGraph.of(name, x, List.of(x, x), v -> v.get(0).mul(v.get(1)))
                .transferToDevice(DataTransferMode.EVERY_EXECUTION, x)
                .transferToHost(DataTransferMode.EVERY_EXECUTION, x);
    }

    @Test
    void whatWouldGoWrongIsRefused() {
        var x = new FloatArray(4);
        ExactGraph graph = ExactGraph.of("g", x, x, Expr::log);
        assertThrows(
                IllegalArgumentException.class,
                () -> graph.prebuiltTask("second", "k", "k.cl", new AccessorParameters(0)));
        assertThrows(IllegalStateException.class, graph::snapshot);
        assertThrows(IllegalArgumentException.class, () -> new GraphChain(graph));
        graph.consumeFromDevice("first", x);
        assertThrows(
                IllegalArgumentException.class, () -> new GraphChain(squared("first", x), squared("second", x), graph));
        assertThrows(IllegalArgumentException.class, () -> new GraphChain(squared("same", x), squared("same", x)));
        assertThrows(IllegalArgumentException.class, () -> ExactGraph.of("g", x, x, v -> v.div(v.sum())));
        assertThrows(IllegalArgumentException.class, () -> ExactGraph.of("g", x, new FloatArray(5), Expr::log));
        assertThrows(IllegalArgumentException.class, () -> ExactGraph.of("g", x, new IntArray(4), Expr::log));
    }
}
