package dev.halfulp.internal.reference;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Scan;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;

/** A scan as one sum for each row and query. */
final class ReferenceScan {
    private ReferenceScan() {}

    static void run(Scan scan) {
        Node element = new Node.Input(scan.storage(), 0).convert(Type.F32);
        Node ofQuery = new Node.Input(Type.F32, 1);
        List<Node> factors =
                scan.distances() ? Collections.nCopies(2, element.sub(ofQuery)) : List.of(element, ofQuery);
        var kernel = new Kernel(Kernel.Kind.SUM, new Routine(List.of(scan.storage(), Type.F32), List.of(), factors));
        Memory[] memories = {scan.rows(), new HostMemory(MemorySegment.ofArray(scan.queries()), () -> {})};
        var offsets = new long[2];
        var sum = new ReferenceRun(kernel, new Arguments(scan.stride(), memories, offsets, new long[0]));
        for (int position = 0; position < scan.count(); position++) {
            int row = scan.row(position);
            for (int query = 0; query < scan.queryCount(); query++) {
                offsets[0] = (long) row * scan.stride();
                offsets[1] = (long) query * scan.stride();
                scan.best().get(query).offer(scan.score(Double.longBitsToDouble(sum.run()), row), scan.firstId() + row);
            }
        }
    }
}
