package dev.halfulp.internal.tornado;

import dev.halfulp.internal.gpu.device.FrameworkFunction;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.annotations.Parallel;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.math.TornadoMath;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;

/** {@code TornadoMath.log} as TornadoVM's own compiler builds it, with its default flags. For benchmarks. */
public final class TornadoLog implements FrameworkFunction {
    private record WaveShape(int inputs, boolean calling) {}

    private final TornadoDevice device;
    private final BoundedCache<WaveShape, Task> waves = new BoundedCache<>(2, Task::close);

    TornadoLog(TornadoDevice device) {
        this.device = device;
    }

    /** The kernels are public, since TornadoVM looks them up by reflection. */
    public static void everyElement(FloatArray x, FloatArray y) {
        for (@Parallel int i = 0; i < x.getSize(); i++) {
            y.set(i, TornadoMath.log(x.get(i)));
        }
    }

    public static void waveWithCalls(FloatArray x, FloatArray sums, int calls, int last) {
        for (@Parallel int thread = 0; thread < sums.getSize(); thread++) {
            float sum = 0;
            for (int call = 0; call < calls; call++) {
                sum += TornadoMath.log(x.get((call * sums.getSize() + thread) & last));
            }
            sums.set(thread, sum);
        }
    }

    public static void emptyWave(FloatArray x, FloatArray sums, int calls, int last) {
        for (@Parallel int thread = 0; thread < sums.getSize(); thread++) {
            float sum = 0;
            for (int call = 0; call < calls; call++) {
                sum += x.get((call * sums.getSize() + thread) & last);
            }
            sums.set(thread, sum);
        }
    }

    @Override
    public String name() {
        return "TornadoMath.log";
    }

    @Override
    public Workload map(int length) {
        return new Task(
                length,
                length,
                (graph, arrays) -> graph.task("log", TornadoLog::everyElement, arrays.getFirst(), arrays.getLast()));
    }

    @Override
    public long waveNanos(float[] inputs, int threads, int repeats, boolean calling) {
        int calls = inputs.length / threads * repeats;
        // One input would let the compiler lift the call out of the loop, so there are at least two.
        int length = Math.max(inputs.length, 2 * threads);
        Task task = waves.get(
                new WaveShape(inputs.length, calling),
                _ -> new Task(length, threads, (graph, arrays) -> {
                    if (calling) {
                        graph.task(
                                "wave",
                                TornadoLog::waveWithCalls,
                                arrays.getFirst(),
                                arrays.getLast(),
                                calls,
                                length - 1);
                    } else {
                        graph.task(
                                "wave", TornadoLog::emptyWave, arrays.getFirst(), arrays.getLast(), calls, length - 1);
                    }
                }));
        float[] filled = Arrays.copyOf(inputs, length);
        System.arraycopy(inputs, 0, filled, length - inputs.length, inputs.length);
        task.upload(0, MemorySegment.ofArray(filled));
        return task.runTimed().orElseThrow();
    }

    /** A task from one array to another, in two graphs: one that sends the input too, and one that finds it there. */
    private final class Task implements Workload {
        private final FloatArray x;
        private final FloatArray y;
        private final DevicePlan plan;
        private boolean sent;
        private TornadoExecutionResult last;

        Task(int inputs, int outputs, BiConsumer<TaskGraph, List<FloatArray>> task) {
            x = new FloatArray(inputs);
            y = new FloatArray(outputs);
            TaskGraph first = new LinkedGraph().transferToDevice(DataTransferMode.EVERY_EXECUTION, x);
            task.accept(first, List.of(x, y));
            TaskGraph again = new LinkedGraph().consumeFromDevice(first.getTaskGraphName(), x, y);
            task.accept(again, List.of(x, y));
            plan = new DevicePlan(
                    device,
                    new GridScheduler(),
                    first.persistOnDevice(x, y).snapshot(),
                    again.persistOnDevice(x, y).snapshot());
        }

        @Override
        public void upload(int argument, MemorySegment values) {
            x.getSegment().copyFrom(values);
            sent = false;
        }

        @Override
        public void run() {
            run(false);
        }

        @Override
        public OptionalLong runTimed() {
            return OptionalLong.of(run(true));
        }

        private long run(boolean timed) {
            plan.profile(timed);
            last = plan.run(sent ? 1 : 0);
            sent = true;
            return timed ? last.getProfilerResult().getDeviceKernelTime() : 0;
        }

        @Override
        public void download(MemorySegment results) {
            last.transferToHost(y);
            results.copyFrom(y.getSegment());
        }

        @Override
        public void close() {

            plan.close();
        }
    }
}
