package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.BoundedCache;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The vector loops that compute a routine's outputs and reduce each block of them to one: floats to their sum in the
 * order of {@link Summation}, integers to their maximum. There is a loop for each length of block.
 */
final class Fold {
    private static final BoundedCache<Key, Fold> CACHE = new BoundedCache<>(256);

    /** The loop holds a copy of the routine for each register of lanes, and must stay short for the JIT. */
    private static final int MAX_OPERATIONS = 136;

    private record Key(String fingerprint, int vectorBits, boolean eager) {}

    private final LazyLoop[] loops = new LazyLoop[Frame.TILE / Summation.LANES];

    static Fold of(FoldTerms terms, CpuSettings settings) {
        return CACHE.get(
                new Key(terms.fingerprint(), settings.vectorBits(), settings.eager()), _ -> new Fold(terms, settings));
    }

    /** The fold of terms that lie in memory: one array, or two to multiply. */
    static Fold ofArrays(Type type, int arrays, CpuSettings settings) {
        List<Node> terms = IntStream.range(0, arrays)
                .<Node>mapToObj(slot -> new Node.Input(type, slot))
                .toList();
        return of(new FoldTerms(new Routine(Collections.nCopies(arrays, type), List.of(), terms), arrays), settings);
    }

    private Fold(FoldTerms terms, CpuSettings settings) {
        Routine routine = terms.routine();
        List<Node> nodes = Graphs.inOrder(routine.outputs());
        int lanes = new VectorRoutine(routine, List.of()).lanes(settings.vectorBits());
        long operations = nodes.stream()
                .filter(node ->
                        node instanceof Node.Input || (node instanceof Node.Apply apply && apply.op() != Op.BITCAST))
                .count();
        boolean plain = nodes.stream().allMatch(Node.Input.class::isInstance);
        if (lanes == 0
                || nodes.stream().anyMatch(Node.Call.class::isInstance)
                || (!plain && (operations + 1) * Summation.LANES / terms.phases() / lanes > MAX_OPERATIONS)) {
            return;
        }
        Arrays.setAll(
                loops,
                rows -> new LazyLoop(
                        () -> FoldEmitter.generate(terms, lanes, (rows + 1) * Summation.LANES),
                        1,
                        routine.inputs().size(),
                        routine.scalars().size(),
                        settings.eager()));
    }

    /** Whether the routine has such loops at all. */
    boolean exists() {
        return loops[0] != null;
    }

    /**
     * The loop for blocks of a multiple of {@link Summation#LANES} terms, or null if it is not ready. Its count is the
     * number of blocks, which lie {@link Frame#strides} apart, and it leaves the bits of each result in {@link Frame#folded}.
     */
    Loop forBlocks(int terms, int blocks) {
        return exists() ? loops[terms / Summation.LANES - 1].forElements(terms * blocks) : null;
    }
}
