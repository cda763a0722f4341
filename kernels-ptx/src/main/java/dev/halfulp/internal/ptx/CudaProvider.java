package dev.halfulp.internal.ptx;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.internal.spi.Provider;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The NVIDIA cards that the driver shows, in its order. */
public final class CudaProvider implements Provider {
    private static final int NAME_BYTES = 256;

    /**
     * The oldest driver, CUDA 11.0, that has every function used here and knows the PTX of {@link PtxTarget#forCard}.
     */
    private static final int OLDEST_DRIVER = 11_000;

    private final Supplier<SymbolLookup> library;

    public CudaProvider() {
        this(Cuda::installedLibrary);
    }

    /** Uses another library in the driver's place. */
    public CudaProvider(Supplier<SymbolLookup> library) {
        this.library = library;
    }

    @Override
    public String family() {
        return "cuda";
    }

    @Override
    public List<DeviceInfo> devices() {
        var cuda = new Cuda(library.get());
        int count = cuda.obtainInt(CudaFunction.DEVICE_GET_COUNT);
        if (count == 0) {
            throw new DeviceException("the NVIDIA driver shows no card");
        }
        return IntStream.range(0, count)
                .mapToObj(index -> describe(cuda, index))
                .toList();
    }

    @Override
    public Backend open(int index, int threads) {
        var cuda = new Cuda(library.get());
        if (cuda.obtainInt(CudaFunction.DRIVER_GET_VERSION) < OLDEST_DRIVER) {
            throw new DeviceException("its driver is older than CUDA 11");
        }
        int device = cuda.obtainInt(CudaFunction.DEVICE_GET, index);
        PtxTarget target = PtxTarget.forCard(capability(cuda, device));
        return new GpuBackend(new CudaDriver(cuda, device, describe(cuda, index), target));
    }

    private DeviceInfo describe(Cuda cuda, int index) {
        int device = cuda.obtainInt(CudaFunction.DEVICE_GET, index);
        String name =
                cuda.receive(NAME_BYTES, text -> text.getString(0), CudaFunction.DEVICE_GET_NAME, NAME_BYTES, device);
        int version = cuda.obtainInt(CudaFunction.DRIVER_GET_VERSION);
        String driver = "driver for CUDA " + version / 1000 + "." + version % 1000 / 10;
        return new DeviceInfo(
                family() + ":" + index,
                name + ", sm_" + capability(cuda, device) + ", " + driver,
                true,
                busAddress(cuda, device));
    }

    private static long busAddress(Cuda cuda, int device) {
        return Stream.of(
                        CudaConstant.CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID,
                        CudaConstant.CU_DEVICE_ATTRIBUTE_PCI_BUS_ID,
                        CudaConstant.CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)
                .mapToLong(part ->
                        Integer.toUnsignedLong(cuda.obtainInt(CudaFunction.DEVICE_GET_ATTRIBUTE, part.value, device)))
                .reduce(0, (address, part) -> (address << Byte.SIZE) | part);
    }

    private static int capability(Cuda cuda, int device) {
        int major = CudaConstant.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR.value;
        int minor = CudaConstant.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR.value;
        return 10 * cuda.obtainInt(CudaFunction.DEVICE_GET_ATTRIBUTE, major, device)
                + cuda.obtainInt(CudaFunction.DEVICE_GET_ATTRIBUTE, minor, device);
    }
}
