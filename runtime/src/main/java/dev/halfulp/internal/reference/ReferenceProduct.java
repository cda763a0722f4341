package dev.halfulp.internal.reference;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Fixed16;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A matrix product as the contract words it: every sum on its own, and then the epilogue. */
record ReferenceProduct(Contraction contraction) implements Multiplier {
    @Override
    public void run(Factors factors, Arguments epilogue) {
        Type type = contraction.sumType();
        Factors.Factor right = factors.right().isCoded()
                ? new Factors.Factor(factors.right().memory(), 0, factors.depth(), 1, 0)
                : factors.right();
        try (HostMemory sums = HostMemory.of(epilogue.length() * type.bytes())) {
            for (long element = 0; element < epilogue.length(); element++) {
                int batch = (int) (element / factors.columns() / factors.rows());
                int ofRow = (int) (element / factors.columns() % factors.rows());
                double[] row = line(contraction.left(), factors.left(), batch, ofRow, factors.depth());
                double[] column =
                        line(contraction.right(), right, batch, (int) (element % factors.columns()), factors.depth());
                double sum = switch (contraction.order()) {
                    case CHAINS -> inChains(row, column);
                    case LANES -> inLanes(row, column);
                    case FIXED16 -> inFixed16(row, column);
                    case BYTES -> ofIntegers(row, column);
                };
                type.write(sums.segment(), element * type.bytes(), type.encode(sum));
            }
            new ReferenceRun(contraction.epilogue(), epilogue.withArray(contraction.input(), sums, 0)).run();
        }
    }

    @Override
    public long codedBytes(int depth, int columns) {
        return contraction.order().isInteger()
                ? (long) depth * columns * contraction.right().bytes()
                : 0;
    }

    /** The reference's coded form of a matrix is its values, column after column. */
    @Override
    public void code(Factors.Factor right, int depth, int columns, Memory target) {
        Type type = contraction.right();
        for (int column = 0; column < columns; column++) {
            double[] values = line(type, right, 0, column, depth);
            for (int k = 0; k < depth; k++) {
                type.write(
                        ((HostMemory) target).segment(),
                        ((long) column * depth + k) * type.bytes(),
                        type.encode(values[k]));
            }
        }
    }

    private static double[] line(Type type, Factors.Factor factor, int batch, int outer, int depth) {
        MemorySegment memory = ((HostMemory) factor.memory()).segment();
        var values = new double[depth];
        Arrays.setAll(values, k -> type.decode(type.read(memory, factor.position(batch, outer, k) * type.bytes())));
        return values;
    }

    private double inChains(double[] row, double[] column) {
        double total = 0;
        for (int start = 0; start < row.length; start += Contraction.BLOCK) {
            double chain = 0;
            for (int k = start; k < Math.min(start + Contraction.BLOCK, row.length); k++) {
                chain = fma(row[k], column[k], chain);
            }
            total = fma(chain, 1, total);
        }
        return total;
    }

    private double inLanes(double[] row, double[] column) {
        var blocks = new double[Math.ceilDiv(row.length, Summation.BLOCK)];
        for (int block = 0; block < blocks.length; block++) {
            var lanes = new double[Summation.LANES];
            for (int k = block * Summation.BLOCK; k < Math.min((block + 1) * Summation.BLOCK, row.length); k++) {
                lanes[k % Summation.LANES] = fma(row[k], column[k], lanes[k % Summation.LANES]);
            }
            for (int half = Summation.LANES / 2; half > 0; half /= 2) {
                for (int lane = 0; lane < half; lane++) {
                    lanes[lane] = fma(lanes[lane + half], 1, lanes[lane]);
                }
            }
            blocks[block] = lanes[0];
        }
        return Summation.of(blocks);
    }

    private static double inFixed16(double[] row, double[] column) {
        float total = 0;
        for (int start = 0; start < row.length; start += Contraction.BLOCK) {
            int end = Math.min(start + Contraction.BLOCK, row.length);
            double[] a = Arrays.copyOfRange(row, start, end);
            double[] b = Arrays.copyOfRange(column, start, end);
            float leftUnit = toCodes(a);
            float rightUnit = toCodes(b);
            total = Math.fma((float) ofIntegers(a, b) * leftUnit, rightUnit, total);
        }
        return total;
    }

    /** Replaces a block with its codes, and gives 2^-e, or NaN if the block is not finite. */
    private static float toCodes(double[] block) {
        var values = new float[block.length];
        for (int k = 0; k < block.length; k++) {

            values[k] = (float) block[k];
        }
        float scale = Fixed16.scale(values, values.length);
        Arrays.setAll(block, k -> Math.rint(block[k] * scale));
        return 1 / scale;
    }

    private static int ofIntegers(double[] row, double[] column) {
        int sum = 0;
        for (int k = 0; k < row.length; k++) {
            sum += (int) (row[k] * column[k]);
        }
        return sum;
    }

    private double fma(double a, double b, double c) {
        return contraction.left() == Type.F64 ? Math.fma(a, b, c) : Math.fma((float) a, (float) b, (float) c);
    }
}
