package dev.halfulp.internal.bench.check;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** The public operations on matrices of many shapes, beside the better of NumPy and PyTorch on the CPU. */
public final class OperationRace {
    private static final List<Integer> COLUMNS = List.of(4, 32, 1024, 65_536);

    /** The shape for the operations that have none. */
    private static final int ANY_COLUMNS = 1024;

    private final Testbed testbed;
    private final int elements;
    private final CallTimer timer;

    public OperationRace(Testbed testbed, boolean quick) {
        this.testbed = testbed;
        elements = quick ? 1 << 16 : 1 << 22;
        timer = quick ? CallTimer.of(true) : new CallTimer(30_000_000, 40_000_000, 3);
    }

    /**
     * Times the operations whose names hold one of some words, or all if there is none.
     *
     * @throws ToolException if there is no Python with NumPy and PyTorch
     */
    public Report run(String python, int threads, List<String> words) {
        var section = Section.of(
                "operations",
                "Operations on " + elements + " floats",
                "Medians in milliseconds. The peers are given arrays for their results wherever they take one. A ratio is our time over"
                        + " that of the faster peer.",
                "operation",
                "columns",
                "ours",
                "NumPy",
                "PyTorch",
                "ratio");
        var ratios = new ArrayList<Double>();
        try (var peer = new PyTorch(python, "cpu", "", threads)) {
            for (int columns : COLUMNS) {
                try (var operands = new PyTorchJobs.Operands(testbed.device())) {
                    Operations.Data arrays = arrays(operands, elements / columns, columns);
                    peer.prepare(String.format(Locale.ROOT, Operations.SETUP, elements / columns, columns));
                    for (Operations.Operation operation : Operations.all()) {
                        if ((operation.hasShape() || columns == ANY_COLUMNS)
                                && (words.isEmpty() || words.stream().anyMatch(operation.name()::contains))) {
                            ratios.add(race(operation, arrays, peer, section));
                        }
                    }
                }
            }
        }
        section.addNote(ratios.stream().mapToDouble(ratio -> ratio).max().orElse(Double.NaN), "the worst");
        section.addNote(
                Math.exp(ratios.stream().mapToDouble(Math::log).average().orElse(Double.NaN)), "the geometric mean");
        return testbed.report(List.of(section), true);
    }

    private double race(Operations.Operation operation, Operations.Data arrays, PyTorch peer, Section section) {
        // Only our side has a JIT to wait for.
        var warming = new CallTimer(5 * timer.warmNanos(), timer.sampleNanos(), timer.minRuns());
        Measurement ours = millis(warming.time(testbed, () -> operation.ours().accept(arrays), false));
        Measurement torch = millis(peer.time(new PyTorch.Work("", operation.torch(), ""), timer));
        Measurement numpy = operation.numpy().isEmpty()
                ? null
                : millis(peer.time(new PyTorch.Work("", operation.numpy(), ""), timer));
        Measurement ratio = ours.over(numpy != null && numpy.value() < torch.value() ? numpy : torch);
        section.add(
                operation.name(),
                operation.hasShape() ? (Object) arrays.a().columns() : Section.ABSENT,
                ours,
                numpy == null ? Section.ABSENT : numpy,
                torch,
                ratio);
        return ratio.value();
    }

    private static Measurement millis(CallTimer.Times times) {
        return Measurement.of(
                times.call().stream().mapToDouble(nanos -> nanos / 1e6).toArray());
    }

    private Operations.Data arrays(PyTorchJobs.Operands operands, int rows, int columns) {
        IntFunction<Buffer> values = length -> {
            Buffer buffer = operands.uniform(length, 0, 1);
            buffer.assign(buffer.add(0.5));
            return buffer;
        };
        return new Operations.Data(
                values.apply(elements).asMatrix(rows, columns),
                values.apply(elements).asMatrix(rows, columns),
                operands.empty(elements).asMatrix(rows, columns),
                operands.empty(elements).asMatrix(/* rows= */ columns, /* columns= */ rows),
                operands.empty(DType.F16, elements).asMatrix(rows, columns),
                values.apply(rows),
                values.apply(columns),
                operands.empty(rows),
                operands.empty(columns),
                operands.indices(elements),
                operands.indices(columns));
    }
}
