package dev.halfulp.internal.bench.check;

import java.util.List;
import java.util.Locale;

/** The steps of the GPU check, in their order. The first is short, and the rest start with the most telling. */
public enum Step {
    SINGLE_WAVE(1),
    CONFORMANCE(5),
    DIGESTS(1),
    PYTORCH(2),
    MODELS(2),
    KERNELS(1);

    /** Its share of the time, relative to the others'. */
    final int weight;

    Step(int weight) {
        this.weight = weight;
    }

    /** Its name in the report. */
    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The arguments of {@code halfulp} that run it. */
    List<String> arguments(boolean quick) {
        String words = switch (this) {
            case CONFORMANCE -> "verify conformance";
            case DIGESTS -> "verify digests";
            case PYTORCH -> "bench pytorch";
            case MODELS -> "bench models";
            case SINGLE_WAVE -> "bench logf";
            case KERNELS ->
                "bench kernels log --sizes " + (quick ? "4096" : "1,128,1024,4096,1048576,67108864,268435456");
        };
        return List.of((words + (quick || this == KERNELS ? " --quick" : "")).split(" "));
    }

    /** Whether it is a {@link Checklist}, which a new process can take up after a crash. */
    boolean resumes() {
        return this == CONFORMANCE || this == DIGESTS || this == PYTORCH || this == MODELS;
    }

    boolean onlyVerifies() {
        return this == CONFORMANCE || this == DIGESTS;
    }

    /** Whether a row of its report belongs in the summary. */
    boolean highlights(List<Object> row) {
        return switch (this) {
            case CONFORMANCE, DIGESTS -> Checklist.isFailure(row);
            case PYTORCH, MODELS -> true;
            case SINGLE_WAVE -> row.getFirst().toString().matches(".*AroundOne_(1|128)");
            case KERNELS -> false;
        };
    }
}
