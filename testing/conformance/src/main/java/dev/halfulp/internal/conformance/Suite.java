package dev.halfulp.internal.conformance;

import dev.halfulp.Accuracy;
import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Indices;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.ir.Kernel;
import java.util.List;
import java.util.stream.Stream;

/** All the cases. */
public final class Suite {

    private Suite() {}

    public static List<Case> cases(Scale scale) {
        return Stream.of(
                        ArithmeticCases.all(scale),
                        LogCases.all(scale),
                        FunctionCases.all(scale),
                        ReductionCases.all(scale),
                        DenseCases.all(scale),
                        SparseCases.all(scale),
                        MatrixCases.all(scale),
                        RowCases.all(scale),
                        GraphCases.all(scale),
                        ProductCases.all(scale),
                        IntegerProductCases.all(scale),
                        Fixed16Cases.all(scale),
                        QuantizedCases.all(scale),
                        ForestCases.all(scale),
                        ModelCases.all(),
                        ScoringCases.all(scale),
                        PrefilterCases.all(scale),
                        MemoryCases.all(scale),
                        LifetimeCases.all(scale),
                        FreshCases.all(scale),
                        RandomExpressions.all(scale))
                .flatMap(List::stream)
                .toList();
    }

    /** The one check that uses a device up: it is closed while threads compute on it. */
    public static void closeUnderLoad(Device device) {
        LifetimeCases.closeUnderLoad(device);
    }

    /** A map of every operation and each reduction, in every type: what compilers are tried on. */
    public static List<Kernel> sampleKernels() {
        return Tracer.kernelsOf(device -> {
            for (DType dtype : DType.values()) {
                Buffer x = device.allocate(dtype, 1);
                Buffer y = device.allocate(dtype, 1);
                y.assign(x.log());
                y.assign(x.add(y)
                        .sub(1)
                        .mul(x)
                        .div(y)
                        .neg()
                        .abs()
                        .sqrt()
                        .fma(x, y)
                        .min(x)
                        .max(2)
                        .log(Accuracy.FAST));
                x.sum();
                x.mul(x.log()).sum();
                x.argmax();
            }
            device.allocate(DType.F64, 2)
                    .assign(device.allocate(DType.F64, 4).asMatrix(2, 2).sum(Axis.PER_ROW));
            Matrix table = device.allocate(DType.F32, 4).asMatrix(2, 2);
            Buffer v = device.allocate(DType.F32, 2);
            Indices indices = device.uploadIndices(new int[2]);
            v.scatterAdd(
                    indices, table.times(v).add(table.gatherColumns(indices).max(Axis.PER_COLUMN)));
        });
    }
}
