package dev.halfulp;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MomentsTest {
    @AutoClose
    final Device device = Device.open("cpu");

    private double[] computed(Expr value, int length) {
        Buffer result = device.allocate(DType.F64, length);
        result.assign(value);
        return result.toDoubleArray();
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.MIN_VALUE, 0x1p-600, 0x1.0001p-530, 1, 0x1p510, 0x1p600, 0x1p1021})
    void aNormThatFitsIsFoundAtAnyScale(double unit) {
        assertEquals(5 * unit, device.upload(new double[] {3 * unit, -4 * unit}).norm());
        Matrix table =
                device.upload(new double[] {3 * unit, 4 * unit, 5, 12, 0, 0}).asMatrix(3, 2);
        assertArrayEquals(new double[] {5 * unit, 13, 0}, computed(table.norm(Axis.PER_ROW), 3));
    }

    @Test
    void aNormThatDoesNotFitIsInfinite() {
        Buffer x = device.upload(new double[] {Double.MAX_VALUE, Double.MAX_VALUE, Double.NaN, 1});
        assertEquals(Double.POSITIVE_INFINITY, x.slice(0, 2).norm());
        assertEquals(Double.NaN, x.norm());
        assertEquals(0, x.slice(0, 0).norm());
        assertArrayEquals(
                new double[] {Double.POSITIVE_INFINITY, Double.NaN},
                computed(x.asMatrix(2, 2).norm(Axis.PER_ROW), 2));
    }

    @Test
    void aNormInRangeIsTheRootOfTheDotProduct() {
        Buffer x = device.upload(new SplittableRandom(1).doubles(3000, -1, 1).toArray());
        Matrix table = x.asMatrix(100, 30);
        assertEquals(Math.sqrt(x.dot(x)), x.norm());
        assertArrayEquals(
                computed(table.dot(table, Axis.PER_COLUMN).sqrt(), 30), computed(table.norm(Axis.PER_COLUMN), 30));
    }

    @Test
    void aVarianceThatFitsSurvivesSumsThatDoNot() {
        double most = Double.MAX_VALUE;
        Buffer x = device.upload(new double[] {most, most, 0x1.8p511, -0x1.8p511, 1, 2, most, -most});
        double[] variances = {0, 0x1.2p1023, 0.25, Double.POSITIVE_INFINITY};
        for (int pair = 0; pair < variances.length; pair++) {
            assertEquals(variances[pair], x.slice(2L * pair, 2).variance());
        }
        assertArrayEquals(variances, computed(x.asMatrix(4, 2).variance(Axis.PER_ROW), 4));
    }
}
