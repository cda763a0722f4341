package dev.halfulp;

import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Engine;
import dev.halfulp.internal.tensor.memory.IndexList;
import dev.halfulp.internal.tensor.memory.Storage;
import dev.halfulp.internal.tensor.plan.Executor;
import dev.halfulp.internal.tensor.plan.Facade;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A CPU or GPU that holds {@link Buffer}s and evaluates {@link Expr}s. Calls block, and may come from many threads.
 *
 * {@snippet :
 * try (Device device = Device.open("auto");
 *         Buffer x = device.upload(new float[] {0.25f, 0.75f})) {
 *     double entropy = -x.mul(x.log()).sum();
 * }
 * }
 */
public final class Device implements AutoCloseable {
    static {
        Facade.install(new Facade<Device, Expr, Buffer>() {
            @Override
            public Device device(Executor executor) {
                return new Device(executor, List.of());
            }

            @Override
            public Executor executor(Device device) {
                return device.executor;
            }

            @Override
            public Buffer buffer(Device device, Storage storage) {
                return new Buffer(device, DType.valueOf(storage.type.name()), storage);
            }

            @Override
            public Storage storage(Buffer buffer) {
                return buffer.storage;
            }

            @Override
            public Expr expression(Device device, Term term) {
                return new Computed(
                        term,
                        term.rank() == 2
                                ? Extent.matrix(device.executor, term.shape[0], term.shape[1])
                                : Extent.vector(device.executor, term.length));
            }

            @Override
            public Term term(Expr expression) {
                return expression.term;
            }
        });
    }

    final Executor executor;

    private final Engine engine;
    private final List<String> passedOver;

    private Device(Executor executor, List<String> passedOver) {
        this.executor = executor;
        this.engine = executor.engine;
        this.passedOver = List.copyOf(passedOver);
    }

    /**
     * Opens a device, with all cores and no memory limit of its own.
     *
     * @param name {@code cpu}, {@code reference}, {@code cuda:N}, {@code opencl:N}, {@code tornado:N}, or {@code auto}
     *     for the first usable GPU of those families, else {@code cpu}
     * @throws IllegalArgumentException if the name has none of those forms
     * @throws DeviceException if the device is absent or cannot keep the contract
     */
    public static Device open(String name) {
        return open(name, Runtime.getRuntime().availableProcessors(), Long.MAX_VALUE);
    }

    /**
     * Opens a device as {@link #open(String)} does, with limits.
     *
     * @param threads the most threads that one call on {@code cpu} computes on
     * @param memoryLimit the most bytes that the device's buffers may hold together
     */
    public static Device open(String name, int threads, long memoryLimit) {
        Objects.requireNonNull(name, "name");
        if (threads < 1 || memoryLimit < 0) {
            throw new IllegalArgumentException("a device needs at least 1 thread and a memory limit of at least 0, not "
                    + threads + " and " + memoryLimit);
        }
        var passedOver = new ArrayList<String>();
        Backend backend = Backends.open(name, threads, passedOver::add);
        return new Device(new Executor(new Engine(backend, memoryLimit)), passedOver);
    }

    /**
     * {@return the name of each device that is found: those of CUDA, OpenCL and TornadoVM, then {@code cpu} and {@code
     * reference}} One that cannot keep the contract is listed too, and says so when it is opened.
     */
    public static List<String> available() {
        return Backends.available();
    }

    /** {@return the name that opens this device, which is never {@code auto}} */
    public String name() {
        return engine.backend().name();
    }

    /** {@return the hardware and driver, in words} */
    public String description() {
        return engine.backend().description();
    }

    /** {@return why {@code auto} did not take each device ahead of this one; empty if this one was named} */
    public List<String> passedOver() {
        return passedOver;
    }

    /** {@return the most elements that one buffer can have, if there is memory for them} */
    public long maxLength(DType dtype) {
        return engine.backend().maxBytes() / dtype.bytes();
    }

    /** {@return the bytes that this device's open buffers hold} */
    public long bytesInUse() {
        return engine.bytesInUse();
    }

    /**
     * {@return a new buffer of zeros}
     *
     * @throws DeviceMemoryException if there is no room
     */
    public Buffer allocate(DType dtype, long length) {
        return new Buffer(this, dtype, Storage.zeros(engine, dtype.type.storage(), length));
    }

    /** {@return a new f32 buffer with a copy of the values} */
    public Buffer upload(float[] values) {
        return upload(DType.F32, MemorySegment.ofArray(values));
    }

    /** {@return a new f64 buffer with a copy of the values} */
    public Buffer upload(double[] values) {
        return upload(DType.F64, MemorySegment.ofArray(values));
    }

    /** {@return a new f16 buffer with a copy of the binary16 bit patterns} */
    public Buffer uploadHalf(short[] bits) {
        return upload(DType.F16, MemorySegment.ofArray(bits));
    }

    /** {@return a new f32 buffer with a copy of the segment, which holds floats in native byte order} */
    public Buffer upload(MemorySegment values) {
        return upload(DType.F32, values);
    }

    /** {@return a new buffer with a copy of the segment, which holds elements in native byte order} */
    public Buffer upload(DType dtype, MemorySegment values) {
        Buffer.elementsIn(values, dtype);
        return new Buffer(this, dtype, Storage.copyOf(engine, dtype.type.storage(), values));
    }

    /** {@return a copy of some indices, for gathers and scatters} */
    public Indices uploadIndices(int[] indices) {
        return new Indices(
                executor,
                IndexList.upload(engine, Arrays.stream(indices).asLongStream().toArray()));
    }

    /** {@return a copy of some indices, for gathers and scatters} */
    public Indices uploadIndices(long[] indices) {
        return new Indices(executor, IndexList.upload(engine, indices.clone()));
    }

    /** Closes the device and all its buffers. Calls in progress finish first or throw. Closing again does nothing. */
    @Override
    public void close() {
        executor.close();
    }

    @Override
    public String toString() {
        return name() + " (" + description() + ")";
    }
}
