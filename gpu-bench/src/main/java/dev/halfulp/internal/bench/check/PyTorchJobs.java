package dev.halfulp.internal.bench.check;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.Indices;
import dev.halfulp.Precision;
import dev.halfulp.internal.bench.InputDistribution;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The work that is timed beside PyTorch: each job through our public API, and as a user of PyTorch would write it. */
final class PyTorchJobs {
    private static final int DIMENSION = 768;

    /**
     * One row of the table.
     *
     * @param amount the bytes that it must move, or the operations that it must do
     * @param unit that of the amount for each nanosecond
     * @param ours makes the operands, and gives the call to time
     */
    record Job(String name, double amount, String unit, Function<Operands, Runnable> ours, PyTorch.Work theirs) {}

    /** Makes a job's operands, and frees them after it. */
    static final class Operands implements AutoCloseable {
        private final Device device;
        private final Deque<Runnable> releases = new ArrayDeque<>();

        Operands(Device device) {
            this.device = device;
        }

        /** Random positions within a length, and as many. */
        Indices indices(int length) {
            Indices indices = device.uploadIndices(
                    new SplittableRandom(length).ints(length, 0, length).toArray());
            releases.push(indices::close);
            return indices;
        }

        Buffer empty(int length) {
            return empty(DType.F32, length);
        }

        Buffer empty(DType dtype, int length) {
            Buffer buffer = device.allocate(dtype, length);
            releases.push(buffer::close);
            return buffer;
        }

        Buffer uniform(int length, int low, int high) {
            Buffer buffer = empty(length);
            buffer.copyFrom(InputDistribution.sample(length, releases.size(), random -> random.nextFloat(low, high)));
            return buffer;
        }

        /** No two rows are alike, since ties would change the work of selection. */
        VectorIndex index(int rows) {
            VectorIndex index = VectorIndex.create(device, DIMENSION, DType.F32, Metric.DOT);
            releases.push(index::close);
            for (int done = 0, step = 50_000; done < rows; done += step) {
                index.add(vectors(Math.min(step, rows - done), done));
            }
            return index;
        }

        @Override
        public void close() {
            releases.forEach(Runnable::run);
        }
    }

    private PyTorchJobs() {}

    /** The arrays of a full run are five times the size of an H100's cache. */
    static List<Job> all(boolean quick) {
        int length = quick ? 1 << 16 : 1 << 26;
        var jobs = new ArrayList<Job>();
        int shrink = quick ? 16 : 1;
        jobs.add(product(1024 / shrink, 1024 / shrink, 1024 / shrink));
        jobs.add(product(4096 / shrink, 4096 / shrink, 4096 / shrink));
        jobs.add(product(1000 / shrink, 384 / shrink, 1536 / shrink));
        jobs.add(product(4096 / shrink, 64 / shrink, 128 / shrink));
        jobs.add(product(1, 2048 / shrink, 2048 / shrink));
        jobs.add(product(4096 / shrink, 4096 / shrink, 4096 / shrink, Precision.FIXED16));
        jobs.add(map("copy", length, -4, 4, x -> x, "y.copy_(x)"));
        jobs.add(map("log", length, 0, 100, Expr::log, "torch.log(x, out=y)"));
        jobs.add(map("exp", length, -10, 10, Expr::exp, "torch.exp(x, out=y)"));
        jobs.add(map("tanh", length, -4, 4, Expr::tanh, "torch.tanh(x, out=y)"));
        jobs.add(map("erf", length, -4, 4, Expr::erf, "torch.erf(x, out=y)"));
        jobs.add(sum(length));
        jobs.add(map("log", 128, 0, 100, Expr::log, "torch.log(x, out=y)"));
        jobs.add(softmax(length / 1024, 1024));
        jobs.add(search(quick ? 500 : 200_000, 1, 10));
        jobs.add(search(quick ? 500 : 200_000, 1, quick ? 100 : 1000));
        jobs.add(search(quick ? 500 : 200_000, 64, 10));
        jobs.add(transfer("upload", length, "x.copy_(host)", true));
        jobs.add(transfer("download", length, "host.copy_(x)", false));
        return jobs;
    }

    private static Job product(int rows, int terms, int columns) {
        return product(rows, terms, columns, Precision.FULL);
    }

    /** PyTorch multiplies in f32, whatever our precision. */
    private static Job product(int rows, int terms, int columns, Precision precision) {
        return new Job(
                (precision == Precision.FULL ? "product " : "fixed16 product ") + rows + " x " + terms + " x "
                        + columns,
                2.0 * rows * terms * columns,
                "GFLOP/s",
                operands -> {
                    var a = operands.uniform(rows * terms, -1, 1).asMatrix(rows, terms);
                    var b = operands.uniform(terms * columns, -1, 1).asMatrix(terms, columns);
                    var c = operands.empty(rows * columns).asMatrix(rows, columns);
                    return () -> c.assign(a.matmul(b, precision));
                },
                new PyTorch.Work(
                        "a = " + uniform(-1, 1, rows, terms) + "; b = " + uniform(-1, 1, terms, columns)
                                + "; c = a @ b",
                        "torch.mm(a, b, out=c)"));
    }

    private static Job map(String name, int length, int low, int high, UnaryOperator<Expr> function, String torch) {
        return new Job(
                name + " " + length,
                2.0 * Float.BYTES * length,
                "GB/s",
                operands -> {
                    Buffer x = operands.uniform(length, low, high);
                    Buffer y = operands.empty(length);
                    return () -> y.assign(function.apply(x));
                },
                new PyTorch.Work("x = " + uniform(low, high, length) + "; y = torch.empty_like(x)", torch));
    }

    private static Job sum(int length) {
        return new Job(
                "sum " + length,
                (double) Float.BYTES * length,
                "GB/s",
                operands -> operands.uniform(length, -1, 1)::sum,
                new PyTorch.Work("x = " + uniform(-1, 1, length), "x.sum().item()", "x.sum()"));
    }

    private static Job softmax(int rows, int columns) {
        return new Job(
                "row softmax " + rows + " x " + columns,
                2.0 * Float.BYTES * rows * columns,
                "GB/s",
                operands -> {
                    var x = operands.uniform(rows * columns, -4, 4).asMatrix(rows, columns);
                    var y = operands.empty(rows * columns).asMatrix(rows, columns);
                    return () -> y.assign(x.softmax(Axis.PER_ROW));
                },
                new PyTorch.Work(
                        "x = " + uniform(-4, 4, rows, columns) + "; y = torch.empty_like(x)",
                        "torch.softmax(x, 1, out=y)"));
    }

    /** On both sides a call takes its queries from the host, and brings its hits there. */
    private static Job search(int rows, int queries, int k) {
        return new Job(
                "top-" + k + " search " + rows + " x " + DIMENSION + ", batch of " + queries,
                2.0 * rows * DIMENSION * queries,
                "GFLOP/s",
                operands -> {
                    VectorIndex index = operands.index(rows);
                    float[] batch = vectors(queries, -1);
                    return () -> index.search(batch, k);
                },
                new PyTorch.Work(
                        "x = " + uniform(-1, 1, rows, DIMENSION) + "; q = " + uniform(-1, 1, queries, DIMENSION)
                                + "; host = q.cpu()",
                        "[part.cpu() for part in (host.to(device) @ x.T).topk(" + k + ")]",
                        "(q @ x.T).topk(" + k + ")"));
    }

    /** On both sides the host's array is in ordinary, pageable memory. */
    private static Job transfer(String name, int length, String torch, boolean toDevice) {
        return new Job(
                name + " " + length,
                (double) Float.BYTES * length,
                "GB/s",
                operands -> {
                    Buffer x = operands.uniform(length, -1, 1);
                    float[] host = x.toFloatArray();
                    return toDevice ? () -> x.copyFrom(host) : () -> x.copyTo(host);
                },
                new PyTorch.Work("x = " + uniform(-1, 1, length) + "; host = x.to('cpu', copy=True)", torch, ""));
    }

    private static String uniform(int low, int high, Integer... shape) {
        return "torch.empty(" + List.of(shape) + ", device=device).uniform_(" + low + ", " + high + ")";
    }

    private static float[] vectors(int count, long seed) {
        var random = new SplittableRandom(seed);
        var values = new float[count * DIMENSION];
        for (int i = 0; i < values.length; i++) {
            values[i] = 2 * random.nextFloat() - 1;
        }
        return values;
    }
}
