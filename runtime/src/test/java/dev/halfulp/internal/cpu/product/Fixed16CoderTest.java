package dev.halfulp.internal.cpu.product;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Precision;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The CPU finds most exponents from bounds on a block's length, and the reference always from the contract's sum. */
class Fixed16CoderTest {
    private static final int ROWS = 3000;

    /** Each row's length is within 4% of one at which the exponent changes. Its terms are of one size, Gaussian, or mostly tiny. */
    @ParameterizedTest
    @ValueSource(ints = {3, 64, 147, 256})
    void blocksNearAChangeOfExponentGetTheContracts(int depth) {
        var random = new SplittableRandom(depth);
        var rows = new float[ROWS * depth];
        var row = new double[depth];
        for (int k = 0; k < ROWS; k++) {
            int kind = k % 3;
            Arrays.setAll(row, at -> kind == 0 ? 1 : random.nextGaussian() * (kind == 1 || at == 0 ? 1 : 1e-6));
            double length = Math.sqrt(Arrays.stream(row).map(x -> x * x).sum());
            double wanted =
                    Math.scalb(32000 * (1.001 - 0.04 * Math.pow(random.nextDouble(), 3)), random.nextInt(-40, 9));
            for (int at = 0; at < depth; at++) {
                rows[k * depth + at] = (float) (row[at] / length * wanted);
            }
        }
        assertArrayEquals(product("reference", rows, depth), product("cpu", rows, depth));
    }

    private static float[] product(String name, float[] rows, int depth) {
        try (Device device = Device.open(name);
                Buffer left = device.upload(rows);
                Buffer right = device.upload(Arrays.copyOf(rows, 2 * depth));
                Buffer result = device.allocate(DType.F32, 2 * ROWS)) {
            result.assign(left.asMatrix(ROWS, depth).matmul(right.asMatrix(depth, 2), Precision.FIXED16));
            return result.toFloatArray();
        }
    }
}
