package dev.halfulp.internal.bench.throughput;

import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Rivals on the same data, of which the last to be added is the peer that the others are measured against. */
final class Race implements AutoCloseable {
    /** One rival's figures. The ratio is of device times if there are any. */
    record Result(String name, Stopwatch.Timing timing, Optional<Measurement> deviceNanos, Measurement ratio) {
        Measurement time() {
            return deviceNanos.orElse(timing.time());
        }

        double nanos() {
            return time().value();
        }
    }

    private final List<String> names = new ArrayList<>();
    private final List<Workload> workloads = new ArrayList<>();
    private final List<List<MemorySegment>> arguments = new ArrayList<>();

    /** Takes over a workload, and gives it its arguments. */
    void add(String name, Workload workload, List<MemorySegment> values) {
        names.add(name);
        workloads.add(workload);
        arguments.add(values);
        upload(workloads.size() - 1);
    }

    private void upload(int rival) {
        for (int argument = 0; argument < arguments.get(rival).size(); argument++) {
            workloads.get(rival).upload(argument, arguments.get(rival).get(argument));
        }
    }

    /** Times the rivals with their data in place. */
    List<Result> run(Stopwatch stopwatch, long elements) {
        List<Stopwatch.Timing> timings = stopwatch.compare(
                workloads.stream().<Runnable>map(workload -> workload::run).toList(), elements);
        return results(timings, workloads.stream().map(Stopwatch::deviceNanos).toList());
    }

    /** Times them with their arguments coming from the heap, and their results going back there. */
    List<Result> runWithTransfers(Stopwatch stopwatch, int elements) {
        MemorySegment results = MemorySegment.ofArray(new float[elements]);
        List<Runnable> trips = IntStream.range(0, workloads.size())
                .<Runnable>mapToObj(rival -> () -> {
                    upload(rival);
                    workloads.get(rival).run();
                    workloads.get(rival).download(results);
                })
                .toList();
        return results(stopwatch.compare(trips, elements), Collections.nCopies(trips.size(), Optional.empty()));
    }

    private List<Result> results(List<Stopwatch.Timing> timings, List<Optional<Measurement>> deviceNanos) {
        IntFunction<Measurement> time =
                k -> deviceNanos.get(k).orElse(timings.get(k).time());
        int peer = names.size() - 1;
        return IntStream.range(0, names.size())
                .mapToObj(k -> new Result(
                        names.get(k),
                        timings.get(k),
                        deviceNanos.get(k),
                        k == peer ? new Measurement(1, 0) : time.apply(k).over(time.apply(peer))))
                .toList();
    }

    @Override
    public void close() {
        workloads.forEach(Workload::close);
    }
}
