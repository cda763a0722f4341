package dev.halfulp.internal.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.halfulp.DType;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** That the peer does the work that it is timed on. */
class OpenBlasTest {
    @Test
    void multipliesRowsByAMatrixInEitherLayout() {
        Needs.tools(Tool.OPENBLAS);
        OpenBlas blas = OpenBlas.find().orElseThrow();
        for (int rows = 1; rows <= 2; rows++) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment c = arena.allocate(JAVA_FLOAT, 2L * rows);
                MemorySegment a = arena.allocateFrom(JAVA_FLOAT, 1, 2, 3, 4, 5, 6);
                blas.product(DType.F32, rows, 3, 2, a, a, false, c).run();
                assertArrayEquals(Arrays.copyOf(new float[] {22, 28, 49, 64}, 2 * rows), c.toArray(JAVA_FLOAT));

                c = arena.allocate(JAVA_DOUBLE, 2L * rows);
                a = arena.allocateFrom(JAVA_DOUBLE, 1, 2, 3, 4, 5, 6);
                blas.product(DType.F64, rows, 3, 2, a, a, true, c).run();
                assertArrayEquals(Arrays.copyOf(new double[] {14, 32, 32, 77}, 2 * rows), c.toArray(JAVA_DOUBLE));
            }
        }
    }
}
