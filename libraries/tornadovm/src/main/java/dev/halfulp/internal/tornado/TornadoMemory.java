package dev.halfulp.internal.tornado;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import uk.ac.manchester.tornado.api.DataRange;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/** An array that a graph of its own has put on the device. Its copy on the host is only where reads arrive. */
final class TornadoMemory implements Memory {
    final HostArray mirror;
    final LinkedGraph owner = new LinkedGraph();

    private final TornadoDriver driver;
    private final Transfers transfers;
    private final Arena arena = Arena.ofShared();
    private final Plan plan;
    private final TornadoExecutionResult placed;

    TornadoMemory(TornadoDriver driver, Transfers transfers, long bytes) {
        this.driver = driver;
        this.transfers = transfers;
        mirror = HostArray.of(arena, bytes);
        TaskGraph graph = owner.transferToDevice(DataTransferMode.FIRST_EXECUTION, mirror.array());
        transfers.idle().addTo(graph, List.of(mirror.array()));
        var scheduler = new GridScheduler();
        transfers.idle().schedule(scheduler, graph, 1);
        graph.persistOnDevice(mirror.array());
        plan = new Plan(driver.device, scheduler, owner.link(driver.device, List.of()));
        try {
            placed = plan.run(0, true);
        } catch (DeviceException e) {
            arena.close();
            throw e;
        }
    }

    @Override
    public void clear(long bytes) {
        transfers.clear(this, bytes);
    }

    @Override
    public void write(long offset, MemorySegment source) {
        transfers.write(this, offset, source);
    }

    @Override
    public void read(long offset, MemorySegment target) {
        var range = new DataRange(mirror.array())
                .withOffset(HostArray.DATA_OFFSET - TornadoNativeArray.ARRAY_HEADER + offset)
                .withSize(target.byteSize());
        Failures.translated(() -> placed.transferToHost(range));
        target.copyFrom(mirror.data().asSlice(offset, target.byteSize()));
    }

    @Override
    public void close() {
        driver.forget(this);
        plan.close();
        arena.close();
    }
}
