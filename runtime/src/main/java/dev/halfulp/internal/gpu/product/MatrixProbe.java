package dev.halfulp.internal.gpu.product;

import dev.halfulp.DeviceException;
import dev.halfulp.DeviceLostException;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.MatrixUnit;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;

/**
 * Tries a device's matrix unit before its first product of integers. Which thread holds which element is taken from the vendors'
 * manuals, so if a small product comes out wrong, the device multiplies without the unit, which gives the right bits more slowly.
 */
public final class MatrixProbe {
    private static final int ROWS = 16;
    private static final int DEPTH = 64;
    private static final int COLUMNS = 32;

    private final GpuDevice device;

    /** The dialect to use, or null until the first product. Threads that get there together each probe the unit. */
    private volatile Dialect trusted;

    public MatrixProbe(GpuDevice device) {
        this.device = device;
    }

    /** The dialect for products of integers. */
    public Dialect dialect() {
        if (trusted == null) {
            Dialect offered = device.driver().dialect();
            String fault = offered.matrices() == MatrixUnit.NONE ? null : fault(offered);
            if (fault != null) {
                System.getLogger(MatrixProbe.class.getName())
                        .log(
                                System.Logger.Level.WARNING,
                                "the matrix instructions of " + device.name() + " (" + device.description() + ") "
                                        + fault
                                        + ". Products of integers run without them, more slowly and with the right bits."
                                        + " Please report this, with the output of 'halfulp gpu-check'.");
            }
            trusted = fault == null ? offered : offered.with(MatrixUnit.NONE);
        }
        return trusted;
    }

    /** What is wrong with the unit, or null. */
    private String fault(Dialect dialect) {
        var bytes = new byte[(ROWS + COLUMNS) * DEPTH];
        new Random(1).nextBytes(bytes);
        var expected = new int[ROWS * COLUMNS];
        for (int k = 0; k < expected.length * DEPTH; k++) {
            int sum = k / DEPTH;
            expected[sum] +=
                    bytes[sum / COLUMNS * DEPTH + k % DEPTH] * bytes[(ROWS + sum % COLUMNS) * DEPTH + k % DEPTH];
        }
        try {
            return Arrays.equals(expected, multiply(dialect, bytes)) ? null : "gave a wrong product";
        } catch (DeviceLostException | DeviceMemoryException e) {
            throw e;
        } catch (DeviceException e) {
            return "cannot be used: " + e.getMessage();
        }
    }

    private int[] multiply(Dialect dialect, byte[] lines) {
        var store = new Kernel(Kernel.Kind.MAP, Routine.of(Type.I32, sum -> sum));
        var sums = new int[ROWS * COLUMNS];
        try (Memory both = device.upload(MemorySegment.ofArray(lines));
                Memory result = device.allocate((long) sums.length * Integer.BYTES)) {
            var left = new Factors.Factor(both, 0, DEPTH, 1, 0);
            var right = new Factors.Factor(both, ROWS * DEPTH, DEPTH, 1, 0);
            Memory[] arrays = {null, result};
            new GpuProduct(device, dialect, new Contraction(Type.I8, Contraction.Order.BYTES, store, 0))
                    .run(
                            new Factors(left, right, 1, ROWS, DEPTH, COLUMNS),
                            new Arguments(sums.length, arrays, new long[2], new long[0], COLUMNS, new Layout[2], null));
            result.read(0, MemorySegment.ofArray(sums));
        }
        return sums;
    }
}
