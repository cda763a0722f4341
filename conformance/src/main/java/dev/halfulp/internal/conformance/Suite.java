package dev.halfulp.internal.conformance;

import dev.halfulp.Accuracy;
import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Indices;
import dev.halfulp.Matrix;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Tracer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All the cases. */
public final class Suite {
    private static final Pattern REPEATS = Pattern.compile(String.join(
            "|",
            "(log2|log10|log1p|exp2|expm1|sin|cos|tanh|erf|sigmoid|pow|atan2) in F(16|64)",
            "(dense \\w+|\\w+ indices|\\d+ x \\d+|statistics|comparisons) in F64",
            "(\\w+ indices|\\d+ x \\d+|statistics|comparisons) in F16",
            "2\\^31 \\+ 1 halves|dense updates in F16",
            "(DOT|L2) search in F32|COSINE search in F16",
            "random expression \\d\\d"));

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
                        ScoringCases.all(scale),
                        MemoryCases.all(scale),
                        LifetimeCases.all(scale),
                        RandomExpressions.all(scale))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether a case is one of the few that cover each schedule and function once, where compiling all would take too long. */
    public static boolean isCore(Case each) {
        return !REPEATS.matcher(each.name()).matches();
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
            Matrix table = device.allocate(DType.F32, 4).asMatrix(2, 2);
            Buffer v = device.allocate(DType.F32, 2);
            Indices indices = device.uploadIndices(new int[2]);
            v.scatterAdd(
                    indices, table.times(v).add(table.gatherColumns(indices).max(Axis.PER_COLUMN)));
        });
    }
}
