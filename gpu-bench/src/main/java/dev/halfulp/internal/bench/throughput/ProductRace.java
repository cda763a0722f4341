package dev.halfulp.internal.bench.throughput;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bench.InputDistribution;
import dev.halfulp.internal.bench.OpenBlas;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.toolchain.Tool;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Matrix products on the CPU beside OpenBLAS, on one thread and on all. */
public final class ProductRace {
    private static final List<Case> CASES = List.of(
            new Case(DType.F32, 1024, 1024, 1024, Right.PLAIN),
            new Case(DType.F32, 1000, 384, 1536, Right.PLAIN),
            new Case(DType.F32, 4096, 64, 128, Right.PLAIN),
            new Case(DType.F32, 1, 2048, 2048, Right.PLAIN),
            new Case(DType.F32, 16, 384, 1536, Right.PLAIN),
            new Case(DType.F32, 16, 384, 1536, Right.CONSTANT),
            new Case(DType.F32, 1000, 384, 1536, Right.CONSTANT),
            new Case(DType.F32, 1000, 384, 1536, Right.TRANSPOSED),
            new Case(DType.F32, 1, 2048, 2048, Right.TRANSPOSED),
            new Case(DType.F16, 1024, 1024, 1024, Right.PLAIN),
            new Case(DType.F64, 1024, 1024, 1024, Right.PLAIN));

    private static final List<Case> QUICK_CASES = List.of(
            new Case(DType.F32, 100, 384, 200, Right.CONSTANT), new Case(DType.F16, 1, 300, 200, Right.TRANSPOSED));

    /** What the right factor is. A constant one is packed once, as a model's weights are, which OpenBLAS cannot do. */
    private enum Right {
        PLAIN,
        TRANSPOSED,
        CONSTANT
    }

    private record Case(DType type, int rows, int depth, int columns, Right right) {
        String name() {
            return rows + " x " + depth + " x " + columns
                    + (right == Right.PLAIN ? "" : ", " + right.name().toLowerCase(Locale.ROOT));
        }

        boolean transposed() {
            return right == Right.TRANSPOSED;
        }
    }

    private final Optional<OpenBlas> peer = OpenBlas.find();
    private final Testbed testbed;
    private final int threads;
    private final Stopwatch stopwatch;

    /** What the rivals of the case at hand have allocated. */
    private final List<Runnable> releases = new ArrayList<>();

    private ProductRace(Testbed testbed, int threads, Stopwatch stopwatch) {
        this.testbed = testbed;
        this.threads = threads;
        this.stopwatch = stopwatch;
    }

    /** Runs the suite. {@code threads} is the number that the device was opened with. */
    public static Section run(Testbed testbed, int threads, boolean quick, Stopwatch stopwatch) {
        if (!testbed.isCpu()) {
            throw new IllegalArgumentException(
                    "bench products needs --device cpu; bench pytorch times products on a GPU");
        }
        return new ProductRace(testbed, threads, stopwatch).run(quick ? QUICK_CASES : CASES);
    }

    private Section run(List<Case> cases) {
        var section = Section.of(
                "products",
                "Matrix products (rows x depth x columns) beside OpenBLAS",
                "JMH. "
                        + peer.map(blas -> "The peer is " + blas.description() + ". It has no f16, so it takes those"
                                        + " matrices as f32.")
                                .orElse("There is no peer: " + Tool.OPENBLAS.absence() + "."),
                "type",
                "shape",
                "threads",
                "ms",
                "GFLOP/s",
                "times as fast as one thread",
                "OpenBLAS ms",
                "ratio to OpenBLAS");
        try (Device single = Device.open("cpu", 1, Long.MAX_VALUE)) {
            for (Case each : cases) {
                try {
                    race(section, each, threads == 1 ? List.of(single) : List.of(single, testbed.device()));
                } finally {
                    releases.forEach(Runnable::run);
                    releases.clear();
                }
            }
        }
        return section;
    }

    private void race(Section section, Case product, List<Device> devices) {
        var rivals = new ArrayList<Runnable>();
        devices.forEach(device -> rivals.add(ours(device, product)));
        peer.ifPresent(blas -> {
            Runnable call = theirs(blas, product);
            // The threads of OpenBLAS spin for a while after a call. So its turn on one thread comes last, before ours.
            for (int count : threads == 1 ? List.of(1) : List.of(threads, 1)) {
                rivals.add(() -> {
                    blas.useThreads(count);
                    call.run();
                });
            }
        });
        double products = (double) product.rows() * product.depth() * product.columns();
        List<Stopwatch.Timing> timings = stopwatch.compare(rivals, (long) products / Long.SIZE);
        for (int k = 0; k < devices.size(); k++) {
            Measurement nanos = timings.get(k).time();
            Measurement peerNanos = timings.get(rivals.size() - 1 - k).time();
            section.add(
                    product.type().toString(),
                    product.name(),
                    k == 0 ? 1 : threads,
                    nanos.over(1e6),
                    2 * products / nanos.value(),
                    k == 0 ? Section.ABSENT : timings.getFirst().time().over(nanos),
                    peer.isPresent() ? peerNanos.over(1e6) : Section.ABSENT,
                    peer.isPresent() ? nanos.over(peerNanos) : Section.ABSENT);
        }
    }

    private Runnable ours(Device device, Case product) {
        Matrix a = sample(device, product.type(), product.rows(), product.depth());
        Matrix b = product.transposed()
                ? sample(device, product.type(), product.columns(), product.depth())
                        .transpose()
                : sample(device, product.type(), product.depth(), product.columns());
        if (product.right() == Right.CONSTANT) {
            Internals.storage(b.buffer()).freeze();
        }
        Matrix c = sample(device, product.type(), product.rows(), product.columns());
        return () -> c.assign(a.matmul(b));
    }

    private Runnable theirs(OpenBlas blas, Case product) {
        DType type = product.type() == DType.F16 ? DType.F32 : product.type();
        return blas.product(
                type,
                product.rows(),
                product.depth(),
                product.columns(),
                sampleForPeer(type, product.rows(), product.depth()),
                sampleForPeer(type, product.depth(), product.columns()),
                product.transposed(),
                sampleForPeer(type, product.rows(), product.columns()));
    }

    private Matrix sample(Device device, DType type, int rows, int columns) {
        Buffer buffer = device.allocate(type, (long) rows * columns);
        releases.add(buffer::close);
        try (Buffer floats =
                device.upload(InputDistribution.sample(rows * columns, rows, random -> random.nextFloat(-1, 1)))) {
            buffer.assign(floats.cast(type));
        }
        return buffer.asMatrix(rows, columns);
    }

    /** The peer's memory comes from the device too, so that both have the same alignment and the same size of page. */
    private MemorySegment sampleForPeer(DType type, int rows, int columns) {
        var memory = (HostMemory) testbed.backend().allocate((long) rows * columns * type.bytes());
        releases.add(memory::close);
        sample(testbed.device(), type, rows, columns).buffer().copyTo(memory.segment());
        return memory.segment();
    }
}
