package dev.halfulp.internal.gpu.check;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Backend;
import java.util.stream.LongStream;

/** The kinds of work that have programs of their own on a GPU, each with a small case that gives the bits of its results. */
public enum ScheduleKind {
    MAP,
    STRIDES,
    SUM,
    MAX,
    LINES,
    SCATTER,
    ROWS,
    PRODUCT,
    LINEAR,
    FIXED16,
    BYTES,
    TREES,
    SCAN,
    PAIRS,
    PREFILTER;

    public static ScheduleKind of(Kernel kernel) {
        return switch (kernel.kind()) {
            case MAP -> kernel.rank() > 0 ? STRIDES : MAP;
            case SUM -> kernel.span() == Kernel.Span.ALL ? SUM : LINES;
            case MAX, ARGMAX -> kernel.span() == Kernel.Span.ALL ? MAX : LINES;
            case SCATTER, SCATTER_ADD -> SCATTER;
        };
    }

    public static ScheduleKind of(Contraction contraction) {
        return switch (contraction.order()) {
            case CHAINS -> PRODUCT;
            case LANES -> LINEAR;
            case FIXED16 -> FIXED16;
            case BYTES -> BYTES;
        };
    }

    long[] resultsOn(Backend device) {
        try (var trial = new CaseMemory(device)) {
            return (switch (this) {
                        case MAP -> KernelCases.map(trial);
                        case STRIDES -> KernelCases.strides(trial);
                        case SUM -> KernelCases.sum(trial);
                        case MAX -> KernelCases.argmax(trial);
                        case LINES -> KernelCases.columnSums(trial);
                        case SCATTER -> KernelCases.scatter(trial);
                        case ROWS -> KernelCases.rowSums(trial);
                        case PRODUCT ->
                            LongStream.concat(
                                    KernelCases.product(trial, Type.F32, Contraction.Order.CHAINS, 17),
                                    KernelCases.product(trial, Type.F32, Contraction.Order.CHAINS, 1));
                        case LINEAR -> KernelCases.product(trial, Type.F32, Contraction.Order.LANES, 5);
                        case FIXED16 -> KernelCases.product(trial, Type.F32, Contraction.Order.FIXED16, 17);
                        case BYTES -> KernelCases.product(trial, Type.I8, Contraction.Order.BYTES, 17);
                        case TREES -> KernelCases.trees(trial);
                        case SCAN -> SearchCases.scan(trial);
                        case PAIRS -> SearchCases.pairs(trial);
                        case PREFILTER -> SearchCases.prefilter(trial);
                    })
                    .toArray();
        }
    }
}
