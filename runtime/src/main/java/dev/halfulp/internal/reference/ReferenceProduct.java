package dev.halfulp.internal.reference;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Multiplier;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A contraction, written as the contract words it: every sum on its own, and then the epilogue. */
record ReferenceProduct(Contraction contraction) implements Multiplier {
    @Override
    public void run(Factors factors, Arguments epilogue) {
        Type type = contraction.sumType();
        try (HostMemory sums = HostMemory.of(epilogue.length() * type.bytes())) {
            for (long element = 0; element < epilogue.length(); element++) {
                int batch = (int) (element / factors.columns() / factors.rows());
                double[] row =
                        line(factors, factors.left(), batch, (int) (element / factors.columns() % factors.rows()));
                double[] column = line(factors, factors.right(), batch, (int) (element % factors.columns()));
                double sum =
                        contraction.order() == Contraction.Order.CHAINS ? inChains(row, column) : inLanes(row, column);
                type.write(sums.segment(), element * type.bytes(), type.encode(sum));
            }
            new ReferenceRun(contraction.epilogue(), epilogue.withArray(contraction.input(), sums, 0)).run();
        }
    }

    private double[] line(Factors factors, Factors.Factor factor, int batch, int outer) {
        Type type = contraction.operands();
        MemorySegment memory = ((HostMemory) factor.memory()).segment();
        var values = new double[factors.depth()];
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

    private double fma(double a, double b, double c) {
        return contraction.operands() == Type.F64 ? Math.fma(a, b, c) : Math.fma((float) a, (float) b, (float) c);
    }
}
