package dev.halfulp.internal.bench.throughput;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.conformance.HardRows;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the prefilter costs: in loading an index, and in searches that it cannot help. */
public final class IndexRace {
    private static final int DIMENSION = 768;

    private final Device device;
    private final Stopwatch stopwatch;
    private final Section section;
    private final long elements;

    private IndexRace(Device device, int rows, Stopwatch stopwatch) {
        this.device = device;
        this.stopwatch = stopwatch;
        elements = (long) rows * DIMENSION;
        section = Section.of(
                "index",
                "An index of " + rows + " x " + DIMENSION + " in f32 that defeats the prefilter",
                "JMH. One column dominates every cosine, so that the bounds exclude few rows. The file is in the page cache.",
                "job",
                "ms",
                "beside",
                "its ms",
                "ratio");
    }

    public static Section run(Testbed testbed, int rows, Stopwatch stopwatch) {
        var race = new IndexRace(testbed.device(), rows, stopwatch);
        try (var workspace = new Workspace();
                VectorIndex full = VectorIndex.create(race.device, DIMENSION, DType.F32, Metric.COSINE)) {
            full.setPrefilter(false);
            full.add(HardRows.LOUD_COLUMN.sample(DType.F32, rows, DIMENSION, 1));
            Path file = workspace.path("index");
            full.save(file);
            race.loads(file);
            try (VectorIndex filtered = race.load(file, true)) {
                race.searches(filtered, full, 1);
                race.searches(filtered, full, 64);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return race.section;
    }

    private void loads(Path file) throws IOException {
        long bytes = Files.size(file);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment used = arena.allocate(bytes);
            Runnable intoNewMemory = () -> {
                try (Arena own = Arena.ofConfined()) {
                    read(file, own.allocate(bytes));
                }
            };
            List<Stopwatch.Timing> times = stopwatch.compare(
                    List.of(
                            () -> load(file, true).close(),
                            () -> load(file, false).close(),
                            intoNewMemory,
                            () -> read(file, used)),
                    elements);
            for (int k = 0; k < 2; k++) {
                String job = k == 0 ? "load" : "load, no prefilter";
                add(job, times.get(k), "a read into new memory", times.get(2));
                add(job, times.get(k), "a read into used memory", times.get(3));
            }
        }
    }

    private void searches(VectorIndex filtered, VectorIndex full, int count) {
        float[] queries = HardRows.LOUD_COLUMN.sample(DType.F32, count, DIMENSION, 2);
        List<Stopwatch.Timing> times = stopwatch.compare(
                List.of(() -> filtered.search(queries, 10), () -> full.search(queries, 10)), elements);
        add("top 10, batch of " + count, times.getFirst(), "no prefilter", times.getLast());
    }

    private void add(String job, Stopwatch.Timing own, String peer, Stopwatch.Timing theirs) {
        section.add(
                job,
                own.time().over(1e6),
                peer,
                theirs.time().over(1e6),
                own.time().over(theirs.time()));
    }

    private VectorIndex load(Path file, boolean prefilter) {
        try {
            return VectorIndex.load(device, file, prefilter);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void read(Path file, MemorySegment memory) {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer target = memory.asByteBuffer();
            while (target.hasRemaining()) {
                if (channel.read(target) < 0) {
                    throw new IOException(file + " has become shorter");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
