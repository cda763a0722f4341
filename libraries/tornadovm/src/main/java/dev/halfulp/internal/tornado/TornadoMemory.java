package dev.halfulp.internal.tornado;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.DeviceException;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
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
    /** A graph needs a task to put its arrays on the device. */
    private static final Program IDLE = new ProgramBuilder(Dialect.OPENCL, 1, 1, 0).build("halfulp_idle");

    private static final byte WITNESS = 0x5a;

    final HostArray mirror;
    final LinkedGraph owner = new LinkedGraph();

    private final TornadoDriver driver;
    private final Transfers transfers;
    private final Arena arena = Arena.ofShared();
    private final DevicePlan plan;
    private final TornadoExecutionResult placed;

    TornadoMemory(TornadoDriver driver, Transfers transfers, long bytes) {
        this.driver = driver;
        this.transfers = transfers;
        mirror = HostArray.of(arena, bytes);
        TaskGraph graph = owner.transferToDevice(DataTransferMode.FIRST_EXECUTION, mirror.array());
        try (var task = new PrebuiltTask(graph, IDLE, List.of(mirror.array()), HostArray.DATA_OFFSET)) {
            var scheduler = new GridScheduler();
            task.prepare(Language.of(driver.device), scheduler);
            graph.persistOnDevice(mirror.array());
            plan = new DevicePlan(driver.device, scheduler, owner.link(driver.device, List.of()));
            mirror.data().set(JAVA_BYTE, 0, WITNESS);
            placed = plan.run(0);
        } catch (DeviceException e) {
            arena.close();
            throw e;
        }
        if (Language.of(driver.device) == Language.PTX) {
            requirePlaced(bytes);
        }
    }

    /** The PTX back end takes a failed allocation's status for its address, so only reading back shows that it has failed. */
    private void requirePlaced(long bytes) {
        mirror.data().set(JAVA_BYTE, 0, (byte) 0);
        var found = new byte[1];
        read(0, MemorySegment.ofArray(found));
        if (found[0] != WITNESS) {
            close();
            throw new DeviceMemoryException("the card has no room for " + bytes + " more bytes");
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
        plan.read(placed, range);
        target.copyFrom(mirror.data().asSlice(offset, target.byteSize()));
    }

    @Override
    public void close() {
        driver.forget(this);
        plan.close();
        arena.close();
    }
}
