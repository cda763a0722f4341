package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Tiling;
import java.util.BitSet;
import java.util.List;

/**
 * A kernel. Its uses are its inputs, then its outputs, then the two factors if it is the epilogue of a product. A reduction along an
 * axis has that axis last, with a size of 1 for its result.
 *
 * @param gathers the inputs that are read at positions which the one before gives
 * @param rows null unless it keeps rows on chip; then whether it stores one value for each
 * @param product null unless it is an epilogue
 */
record KernelWork(
        Formula formula,
        List<Scalar> numbers,
        Kernel.Kind kind,
        Kernel.Span span,
        int inputs,
        BitSet gathers,
        Boolean rows,
        Kernels.Product product)
        implements Work {

    /** One of a kernel's scalars: that of a run's numbers which has a slot, or if that is negative some fixed bits. */
    record Scalar(int slot, long bits) {}

    @Override
    public long fewestPositions(Tiling tiling) {
        return product == null ? 1 : tiling.rows();
    }

    @Override
    public long sharedBytes(Launch launch) {
        if (product == null) {
            return 0;
        }
        Layout right = launch.uses().getLast().layout();
        return right.axes(right.rank() - 2, right.rank()).length()
                * product.right().bytes();
    }

    @Override
    public Command bind(Launch launch, Place[] places, Kernels kernels) {
        int arrays = launch.uses().size() - (product == null ? 0 : 2);
        Indexing indexing = new Indexing(this, launch.layouts().subList(0, arrays));
        var key = new Kernels.Key(
                formula, kind, indexing.span, indexing.access, indexing.written, indexing.rank, rows, product);
        return new Call(key, kernels, indexing, places, product == null ? null : new FactorLayouts(launch));
    }

    private final class Call implements Command {
        private final Kernels.Key key;
        private final Kernels kernels;
        private final Indexing indexing;
        private final Place[] places;
        private final FactorLayouts factors;
        private volatile Kernels.Compiled compiled;

        Call(Kernels.Key key, Kernels kernels, Indexing indexing, Place[] places, FactorLayouts factors) {
            this.key = key;
            this.kernels = kernels;
            this.indexing = indexing;
            this.places = places;
            this.factors = factors;
        }

        @Override
        public void run(Frame frame) {
            Kernels.Compiled code = compiled;
            if (code == null || code.isReleased) {
                code = kernels.get(key);
                compiled = code;
            }
            int arrays = indexing.layouts.length;
            var memories = new Memory[arrays];
            var offsets = new long[arrays];
            for (int array = 0; array < arrays; array++) {
                if (places[array] != null) {
                    memories[array] = places[array].memory(frame);
                    offsets[array] = places[array].offset(frame);
                }
            }
            var scalars = new long[numbers.size()];
            for (int slot = 0; slot < scalars.length; slot++) {
                Scalar number = numbers.get(slot);
                scalars[slot] = number.slot < 0 ? number.bits : frame.numbers[number.slot];
            }
            var arguments = new Arguments(
                    frame.length > 0 ? frame.length : indexing.length,
                    memories,
                    offsets,
                    scalars,
                    frame.length > 0 ? frame.length : indexing.columns,
                    indexing.layouts,
                    frame.grouping);
            if (factors == null) {
                frame.result = code.executable.run(arguments);
            } else {
                code.multiplier.run(
                        factors.at(places[arrays], places[arrays + 1], product.isCoded(), frame), arguments);
            }
        }
    }
}
