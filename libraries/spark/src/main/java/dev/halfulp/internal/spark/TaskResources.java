package dev.halfulp.internal.spark;

import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.Precision;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.onnx.Model;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.TaskCompletionListener;

/** The device and the models of the running task, which it shares with the other tasks of its executor. */
final class TaskResources {
    /** The setting for how long an executor keeps a device or a model that no task uses. */
    static final String KEEP_ALIVE = "spark.halfulp.keepAlive";

    static final SharedPool POOL = new SharedPool();

    private record DeviceKey(String address, int threads) {}

    private record ModelKey(Device device, String digest, Precision precision) {}

    private TaskResources() {}

    /** The GPU that Spark assigned to the task, or else the CPU with the task's number of cores. */
    @SuppressWarnings("deprecation") // Spark 4.1 lacks the successor of cpus().
    static Device device() {
        TaskContext task = TaskContext.get();
        ResourceInformation gpus = task.resourcesJMap().get("gpu");
        String[] addresses = gpus == null || gpus.addresses().length == 0 ? new String[] {"cpu"} : gpus.addresses();
        var key = new DeviceKey(addresses[task.partitionId() % addresses.length], Math.max(task.cpus(), 1));
        return lease(
                key,
                Device.class,
                () -> Device.open(deviceName(key.address, Backends::devices), key.threads, Long.MAX_VALUE));
    }

    /**
     * Resolves one of Spark's addresses. A number counts the GPUs of the first family that has any, in the order
     * of the PCI bus, as nvidia-smi does and CUDA by default does not. Anything else is the name of a device.
     */
    static String deviceName(String address, Function<String, List<DeviceInfo>> families) {
        if (!address.matches("[0-9]{1,6}")) {
            return address;
        }
        var reasons = new ArrayList<String>();
        for (String family : Backends.GPU_FAMILIES) {
            List<String> gpus;
            try {
                gpus = families.apply(family).stream()
                        .filter(DeviceInfo::gpu)
                        .sorted(Comparator.comparingLong(DeviceInfo::busAddress))
                        .map(DeviceInfo::name)
                        .toList();
            } catch (DeviceException e) {
                reasons.add(family + ": " + e.getMessage());
                continue;
            }
            if (Integer.parseInt(address) < gpus.size()) {
                return gpus.get(Integer.parseInt(address));
            }
            reasons.add(family + " has the GPUs " + gpus);
            if (!gpus.isEmpty()) {
                break;
            }
        }
        throw new DeviceException("Spark assigned GPU " + address + " to the task, but " + String.join("; ", reasons));
    }

    static RowModel model(Device device, DriverModel.Handle handle) {
        return lease(
                new ModelKey(device, handle.digest(), handle.precision()),
                RowModel.class,
                () -> new RowModel(device, Model.load(device, handle.contents().value(), handle.precision())));
    }

    /** Spark calls a task's listeners last to first, however it ends, so a model is given back before its device. */
    static <T extends AutoCloseable> T lease(Object key, Class<T> type, Supplier<T> opener) {
        Duration keepAlive = Duration.ofMillis(SparkEnv.get().conf().getTimeAsMs(KEEP_ALIVE, "60s"));
        SharedPool.Lease lease = POOL.lease(key, keepAlive);
        atEnd(lease::release);
        return type.cast(lease.get(opener));
    }

    /** Does something when the task ends, whether it succeeds, fails, is killed or leaves rows unread. */
    static void atEnd(Runnable action) {
        TaskCompletionListener listener = _ -> action.run();
        TaskContext.get().addTaskCompletionListener(listener);
    }
}
