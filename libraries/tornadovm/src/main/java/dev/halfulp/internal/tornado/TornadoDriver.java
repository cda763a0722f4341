package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.check.ArithmeticProbe;
import dev.halfulp.internal.gpu.device.BlockingDriver;
import dev.halfulp.internal.gpu.device.FrameworkFunction;
import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.opencl.SignalHandlers;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import uk.ac.manchester.tornado.api.TornadoRuntime;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoDeviceType;
import uk.ac.manchester.tornado.api.runtime.TornadoRuntimeProvider;

/** One device of TornadoVM. */
public final class TornadoDriver extends BlockingDriver {
    private static final int CACHED_PLANS = 256;

    /** A program on some arrays. Programs are told apart by identity, since comparing two would walk them whole. */
    private record Binding(Program program, List<Object> arrays) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Binding that && that.isOf(program) && arrays.equals(that.arrays);
        }

        @Override
        public int hashCode() {
            return 31 * System.identityHashCode(program) + arrays.hashCode();
        }

        @SuppressWarnings("ReferenceEquality")
        boolean isOf(Program other) {
            return program == other;
        }
    }

    final TornadoDevice device;

    private final String name;
    private final Language language;
    private final Dialect dialect;
    private final BoundedCache<Binding, CachedPlan> plans = new BoundedCache<>(CACHED_PLANS, CachedPlan::close);
    private final Transfers transfers = new Transfers(this);
    private int plansBuilt;

    private TornadoDriver(String name, TornadoDevice device) {
        this.name = name;
        this.device = device;
        this.language = Language.of(device);
        this.dialect = language.dialect(device);
    }

    static List<DeviceInfo> devices() {
        var found = new ArrayList<DeviceInfo>();
        for (TornadoDevice device : usableDevices()) {
            found.add(new DeviceInfo(
                    "tornado:" + found.size(), describe(device), device.getDeviceType() == TornadoDeviceType.GPU));
        }
        return found;
    }

    static Backend open(int index) {
        return open("tornado:" + index, usableDevices().get(index));
    }

    /** Opens a device, if its arithmetic keeps the contract under whatever flags TornadoVM adds. */
    public static Backend open(String name, TornadoDevice device) {
        return ArithmeticProbe.require(new GpuBackend(new TornadoDriver(name, device)));
    }

    static List<TornadoDevice> usableDevices() {
        TornadoRuntime runtime = runtime();
        List<TornadoDevice> devices = Failures.translated(() -> {
            return Stream.of(Language.values())
                    .flatMap(language -> IntStream.range(0, runtime.getNumBackends())
                            .filter(backend -> language.isOf(runtime.getBackendType(backend)))
                            .mapToObj(runtime::getBackend))
                    .flatMap(backend -> backend.getAllDevices().stream())
                    .toList();
        });
        if (devices.isEmpty()) {
            throw new DeviceException("TornadoVM has no OpenCL, CUDA or PTX device");
        }
        return devices;
    }

    private static TornadoRuntime runtime() {
        try {
            return TornadoRuntimeProvider.getTornadoRuntime();
        } catch (RuntimeException | LinkageError e) {
            throw new DeviceException(
                    "TornadoVM does not start (" + Objects.requireNonNullElse(e.getCause(), e)
                            + "); it needs its runtime, and the driver of each of its back ends",
                    e);
        }
    }

    private static String describe(TornadoDevice device) {
        return device.getPhysicalDevice().getDeviceName() + ", " + device.getPlatformName() + ", through TornadoVM";
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return describe(device);
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Wave wave() {
        return language != Language.OPENCL
                ? Wave.NVIDIA
                : Wave.of(device.getDeviceType() == TornadoDeviceType.GPU, device.getPlatformName(), description());
    }

    /** An array's size is an int, and must be less than the device's largest allocation. */
    @Override
    public long maxBytes() {
        return Math.min(Integer.MAX_VALUE, device.getMaxAllocMemory()) - 2 * HostArray.DATA_OFFSET;
    }

    @Override
    protected Memory newMemory(long bytes) {
        return new TornadoMemory(this, transfers, bytes);
    }

    @Override
    protected Launcher newLauncher(Program program) {
        return new Launcher() {
            @Override
            public long launch(int groups, List<Memory> pointers, long[] words, boolean timed) {
                return plan(program, List.copyOf(pointers), words.length).run(groups, words, timed);
            }

            @Override
            public void close() {
                plans.dropIf(binding -> binding.isOf(program));
            }
        };
    }

    /** The plan of a kernel on some arrays: {@link TornadoMemory}, or a {@link HostArray} to send with each run. */
    CachedPlan plan(Program program, List<Object> arrays, int words) {
        var binding = new Binding(program, arrays);
        CachedPlan plan = plans.get(binding, _ -> {
            plansBuilt++;
            List<Object> distinct = arrays.stream().distinct().toList();
            return new CachedPlan(device, SharedPointers.of(arrays).rewrite(program), distinct, words);
        });
        if (!plan.isWornOut()) {
            return plan;
        }
        plans.dropIf(binding::equals);
        return plan(program, arrays, words);
    }

    int plansBuilt() {
        return plansBuilt;
    }

    void forget(TornadoMemory memory) {
        plans.dropIf(binding -> binding.arrays().contains(memory));
    }

    @Override
    public Optional<FrameworkFunction> frameworkFunction(String function) {
        return function.equals("log") ? Optional.of(new TornadoLog(device)) : Optional.empty();
    }

    @Override
    public void close() {
        SignalHandlers.keepAcross(plans::clear);
    }
}
