package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Our public API beside PyTorch, and so beside cuBLAS, on the same hardware. Where PyTorch is absent, ours is timed alone. */
public final class PyTorchRace {
    private static final CallTimer.Times UNTIMED = new CallTimer.Times(List.of(), List.of());

    private final Testbed testbed;
    private final boolean quick;
    private final CallTimer timer;

    public PyTorchRace(Testbed testbed, boolean quick) {
        this.testbed = testbed;
        this.quick = quick;
        this.timer = CallTimer.of(quick);
    }

    /** Runs every job. On the CPU, PyTorch is given {@code threads} threads. */
    public Report run(String python, int threads, Draft draft) {
        try (var peer =
                new PyTorch(python, testbed.device().name(), testbed.device().description(), threads)) {
            return run(peer.description(), work -> peer.time(work, timer), draft);
        } catch (ToolException absence) {
            return run(
                    "absent: " + absence.getMessage(),
                    _ -> {
                        throw absence;
                    },
                    draft);
        }
    }

    private Report run(String peerDescription, Function<PyTorch.Work, CallTimer.Times> peer, Draft draft) {
        var section = Section.of(
                "pytorch",
                "The public API beside PyTorch (" + peerDescription + ")",
                "Medians in microseconds, in f32 with TF32 off. Device time lies between events around the kernels, and call"
                        + " time is the wall time of one blocking call. A ratio is our time over PyTorch's. The rate is ours,"
                        + " by device time where there is any.",
                "work",
                "device",
                "PyTorch device",
                "device ratio",
                "call",
                "PyTorch call",
                "call ratio",
                "rate",
                "unit",
                "note");
        List<Checklist.Item> items = PyTorchJobs.all(quick).stream()
                .map(job -> new Checklist.Item(job.name(), () -> race(job, peer)))
                .toList();
        return Checklist.run(testbed, section, items, draft);
    }

    private List<Object> race(PyTorchJobs.Job job, Function<PyTorch.Work, CallTimer.Times> peer) {
        CallTimer.Times ours;
        try (var operands = new PyTorchJobs.Operands(testbed.device())) {
            ours = timer.time(
                    testbed, job.ours().apply(operands), !job.theirs().kernels().isEmpty());
        }
        CallTimer.Times theirs = UNTIMED;
        String note = "";
        try {
            theirs = peer.apply(job.theirs());
        } catch (ToolException e) {
            note = Checklist.skipped(e.getMessage());
        }
        var cells = new ArrayList<>(beside(ours.device(), theirs.device()));
        cells.addAll(beside(ours.call(), theirs.call()));
        double micros = micros(ours.device())
                .or(() -> micros(ours.call()))
                .orElseThrow()
                .value();
        cells.addAll(List.of(job.amount() / (1e3 * micros), job.unit(), note));
        return cells;
    }

    /** Our time, theirs, and the ratio. */
    private static List<Object> beside(List<Long> ourNanos, List<Long> theirNanos) {
        Optional<Measurement> ours = micros(ourNanos);
        Optional<Measurement> theirs = micros(theirNanos);
        return Stream.of(ours, theirs, ours.flatMap(time -> theirs.map(time::over)))
                .map(cell -> cell.isPresent() ? cell.get() : Section.ABSENT)
                .toList();
    }

    private static Optional<Measurement> micros(List<Long> nanos) {
        return nanos.isEmpty()
                ? Optional.empty()
                : Optional.of(Measurement.of(
                        nanos.stream().mapToDouble(each -> each / 1e3).toArray()));
    }
}
