package dev.halfulp.internal.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceException;
import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.table.RowModel;
import dev.halfulp.internal.spi.DeviceInfo;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.spark.OnnxTransformer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskResourcesTest {
    private static final Set<AutoCloseable> SEEN = ConcurrentHashMap.newKeySet();

    /** Notes what is open once a task has scored a row, and leaves the other rows unread. */
    private record Watcher() implements ForeachPartitionFunction<Row> {
        @Override
        public void call(Iterator<Row> rows) {
            assertTrue(rows.hasNext());
            SEEN.addAll(TaskResources.POOL.open());
        }
    }

    private static void awaitEmptyPool() {
        assertTimeoutPreemptively(Duration.ofMinutes(5), () -> {
            while (!TaskResources.POOL.open().isEmpty()) {
                Thread.sleep(20);
            }
        });
    }

    @Test
    void tasksShareOneDeviceAndModelWhichAreFreedHoweverTheTasksEnd(@TempDir Path folder) throws IOException {
        var transformer = new OnnxTransformer()
                .setModelPath(SmallModels.network(folder, 1))
                .setInputCols("id");
        Dataset<Row> scored = transformer.transform(LocalSpark.session().range(0, 100, 1, 6));
        awaitEmptyPool();
        scored.foreachPartition(new Watcher());
        assertEquals(2, SEEN.size(), SEEN.toString());
        assertThrows(
                SparkException.class,
                () -> scored.foreachPartition((ForeachPartitionFunction<Row>) rows -> {
                    throw new IllegalStateException("with rows left: " + rows.hasNext());
                }));
        awaitEmptyPool();
        for (AutoCloseable resource : SEEN) {
            if (resource instanceof Device device) {
                assertTrue(device.toString().matches("cpu .*, 1 thread\\)"), device.toString());
                assertThrows(IllegalStateException.class, () -> device.allocate(DType.F32, 1));
            } else {
                var zero = Map.of("x", Tensor.of(new float[1], 1, 1));
                assertThrows(
                        IllegalStateException.class,
                        () -> ((RowModel) resource).model().run(zero));
            }
        }
    }

    @Test
    void aModelIsBroadcastOnce(@TempDir Path folder) throws IOException {
        var model = new DriverModel("model", Files.readAllBytes(Path.of(SmallModels.network(folder, 1))));
        assertEquals(
                model.broadcast(LocalSpark.session().sparkContext(), Precision.FULL),
                model.broadcast(LocalSpark.session().sparkContext(), Precision.FULL));
    }

    private static Function<String, List<DeviceInfo>> machine(DeviceInfo... devices) {
        return family -> {
            List<DeviceInfo> found = List.of(devices).stream()
                    .filter(device -> device.name().startsWith(family))
                    .toList();
            if (found.isEmpty()) {
                throw new DeviceException("no driver");
            }
            return found;
        };
    }

    private static DeviceInfo gpu(String name) {
        return new DeviceInfo(name, "a card", true);
    }

    @Test
    void anAddressCountsTheGpusOfTheFirstFamilyThatHasAny() {
        var processor = new DeviceInfo("opencl:0", "a processor", false);
        assertEquals("cuda:1", TaskResources.deviceName("1", machine(gpu("cuda:0"), gpu("cuda:1"), gpu("opencl:0"))));
        assertEquals("opencl:2", TaskResources.deviceName("1", machine(processor, gpu("opencl:1"), gpu("opencl:2"))));
        assertEquals("opencl:0", TaskResources.deviceName("opencl:0", machine(gpu("cuda:0"), processor)));
        assertEquals(
                "Spark assigned GPU 1 to the task, but cuda has the GPUs [cuda:0]",
                assertThrows(
                                DeviceException.class,
                                () -> TaskResources.deviceName(
                                        "1", machine(gpu("cuda:0"), gpu("opencl:0"), gpu("opencl:1"))))
                        .getMessage());
        assertEquals(
                "Spark assigned GPU 0 to the task, but cuda: no driver; opencl has the GPUs []; tornado: no driver",
                assertThrows(DeviceException.class, () -> TaskResources.deviceName("0", machine(processor)))
                        .getMessage());
    }

    @Test
    void cardsAreCountedByTheirBus() {
        var fastestFirst = machine(
                new DeviceInfo("cuda:0", "a fast card", true, 0x6500),
                new DeviceInfo("cuda:1", "a slow card", true, 0x1700));
        assertEquals("cuda:1", TaskResources.deviceName("0", fastestFirst));
        assertEquals("cuda:0", TaskResources.deviceName("1", fastestFirst));
    }
}
