package dev.halfulp.internal.tornado;

import dev.halfulp.internal.simt.BlockingDriver;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.opencl.SignalHandlers;
import dev.halfulp.internal.simt.ArithmeticProbe;
import dev.halfulp.internal.simt.Dialect;
import dev.halfulp.internal.simt.Driver;
import dev.halfulp.internal.simt.FrameworkFunction;
import dev.halfulp.internal.simt.GpuBackend;
import dev.halfulp.internal.simt.Program;
import dev.halfulp.internal.simt.Wave;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import uk.ac.manchester.tornado.api.TornadoRuntime;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoDeviceType;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.runtime.TornadoRuntimeProvider;

/** One device of TornadoVM. */
public final class TornadoDriver extends BlockingDriver {
    private static final int CACHED_PLANS = 256;

    private record Binding(PrebuiltKernel kernel, List<Object> arrays) {}

    final TornadoDevice device;

    private final String name;
    private final BoundedCache<Binding, CachedPlan> plans = new BoundedCache<>(CACHED_PLANS, CachedPlan::close);
    private final Transfers transfers = new Transfers(this);
    private int plansBuilt;

    private TornadoDriver(String name, TornadoDevice device) {
        this.name = name;
        this.device = device;
    }

    static List<DeviceInfo> devices() {
        var found = new ArrayList<DeviceInfo>();
        for (TornadoDevice device : openClDevices()) {
            found.add(new DeviceInfo(
                    "tornado:" + found.size(), describe(device), device.getDeviceType() == TornadoDeviceType.GPU));
        }
        return found;
    }

    static Backend open(int index) {
        return open("tornado:" + index, openClDevices().get(index));
    }

    /** Opens a device, if its arithmetic keeps the contract under whatever flags TornadoVM adds. */
    public static Backend open(String name, TornadoDevice device) {
        if (device.getTornadoVMBackend() != TornadoVMBackendType.OPENCL) {
            throw new DeviceException(describe(device) + " is not of TornadoVM's OpenCL back end");
        }
        return ArithmeticProbe.require(new GpuBackend(new TornadoDriver(name, device)));
    }

    private static List<TornadoDevice> openClDevices() {
        List<TornadoDevice> devices = Failures.translated(() -> {
            TornadoRuntime runtime = TornadoRuntimeProvider.getTornadoRuntime();
            return IntStream.range(0, runtime.getNumBackends())
                    .filter(backend -> runtime.getBackendType(backend) == TornadoVMBackendType.OPENCL)
                    .mapToObj(runtime::getBackend)
                    .flatMap(backend -> backend.getAllDevices().stream())
                    .toList();
        });
        if (devices.isEmpty()) {
            throw new DeviceException("TornadoVM has no OpenCL device");
        }
        return devices;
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
        return Dialect.TORNADO;
    }

    @Override
    public Wave wave() {
        return Wave.of(device.getDeviceType() == TornadoDeviceType.GPU, device.getPlatformName(), description());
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
        var kernel = new PrebuiltKernel(program, HostArray.DATA_OFFSET);
        return new Launcher() {
            @Override
            public long launch(int groups, List<Memory> pointers, long[] words, boolean timed) {
                return plan(kernel, List.copyOf(pointers), words.length).run(groups, words, timed);
            }

            @Override
            public void close() {
                plans.dropIf(binding -> binding.kernel().equals(kernel));
                kernel.close();
            }
        };
    }

    /** The plan of a kernel on some arrays: {@link TornadoMemory}, or a {@link HostArray} to send with each run. */
    CachedPlan plan(PrebuiltKernel kernel, List<Object> arrays, int words) {
        var binding = new Binding(kernel, arrays);
        CachedPlan plan = plans.get(binding, _ -> {
            plansBuilt++;
            return new CachedPlan(device, kernel, arrays, words);
        });
        if (!plan.isWornOut()) {
            return plan;
        }
        plans.dropIf(binding::equals);
        return plan(kernel, arrays, words);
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
        SignalHandlers.keepAcross(() -> {
            plans.clear();
            transfers.close();
        });
    }
}
