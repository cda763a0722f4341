package dev.halfulp.internal.tornado;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** TornadoVM sends whole arrays only, so a range is written by way of a staging array and a kernel. */
final class Transfers {
    private static final List<Integer> STAGING_BYTES = List.of(1 << 12, 1 << 18, 1 << 23);

    private final TornadoDriver driver;
    private final Map<String, Program> programs = new HashMap<>();
    private final Map<Integer, HostArray> staging = new HashMap<>();

    Transfers(TornadoDriver driver) {
        this.driver = driver;
    }

    void clear(TornadoMemory memory, long bytes) {
        run(List.of(memory), 0, bytes);
    }

    void write(TornadoMemory memory, long offset, MemorySegment source) {
        int size = STAGING_BYTES.stream()
                .filter(bytes -> bytes >= source.byteSize())
                .findFirst()
                .orElse(STAGING_BYTES.getLast());
        HostArray array = staging.computeIfAbsent(size, _ -> HostArray.of(Arena.ofAuto(), size));
        for (long done = 0; done < source.byteSize(); done += size) {
            MemorySegment piece = source.asSlice(done, Math.min(size, source.byteSize() - done));
            array.data().copyFrom(piece);
            run(List.of(memory, array), offset + done, piece.byteSize());
        }
    }

    /** Fills a range of the first array from the second, or with zeros. It moves two bytes at a time where it can. */
    private void run(List<Object> arrays, long offset, long bytes) {
        Type unit = (offset | bytes) % Short.BYTES == 0 ? Type.F16 : Type.U8;
        Program program = programs.computeIfAbsent(
                (arrays.size() == 1 ? "halfulp_clear" : "halfulp_write") + unit.bytes(), name -> {
                    var code = new ProgramBuilder(Dialect.TORNADO, WorkGroups.SIZE, arrays.size(), 2);
                    Node index = code.globalThread();
                    code.when(
                            index.isLess(code.word(1, Type.I32)),
                            () -> code.store(
                                    Region.global(0, unit),
                                    index.add(code.word(0, Type.I32)),
                                    arrays.size() == 1
                                            ? List.of(Node.constant(unit, 0))
                                            : code.load(Region.global(1, unit), index, 1)));
                    return code.build(name);
                });
        long count = bytes / unit.bytes();
        driver.plan(program, arrays, 2)
                .run((int) Math.ceilDiv(count, WorkGroups.SIZE), new long[] {offset / unit.bytes(), count}, false);
    }
}
