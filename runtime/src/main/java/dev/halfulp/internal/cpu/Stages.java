package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a vector loop into several over the same tile. A processor overlaps only as many iterations as its window holds, so
 * a long chain of dependent operations leaves it idle; and a short loop keeps its constants in registers.
 */
final class Stages {
    /** About the cycles of the chain in one loop. A cut gains less where the whole's constants fit in the registers anyway. */
    private static final int SHORT_CHAIN = 28;

    private static final int LONG_CHAIN = 44;

    /** The registers that constants cannot have. */
    private static final int WORKING_REGISTERS = 3;

    private static final int MAX_LIVE = 3;

    /** What takes no more cycles than this from the inputs is computed again, and not stored. */
    private static final int CHEAP = 2;

    /** For each node, the cycles from the start of the whole to its end, and from its start to the end of the whole. */
    private final IdentityHashMap<Node, Integer> depths = new IdentityHashMap<>();

    private final IdentityHashMap<Node, Integer> heights = new IdentityHashMap<>();
    private final List<Node> roots;

    /** One loop, which sees some of a frame's arrays, and stores its results to those from a first one on. */
    record Stage(int arrays, List<Node> results, int firstResult, List<Node> unfinished) {
        static Stage whole(VectorRoutine source) {
            Routine routine = source.routine();
            return new Stage(
                    routine.arrayTypes().size(),
                    routine.outputs(),
                    routine.inputs().size(),
                    source.unfinished());
        }
    }

    /** The values that cross a cut, and how many cycles it lies from where it should. */
    private record Cut(List<Node> live, int miss) {}

    private Stages(VectorRoutine source) {
        List<Node> nodes = source.nodes();
        roots = source.roots();
        for (Node node : nodes) {
            depths.put(
                    node,
                    latency(node)
                            + node.operands().stream()
                                    .mapToInt(depths::get)
                                    .max()
                                    .orElse(0));
        }
        for (Node node : nodes.reversed()) {
            int height = heights.merge(node, latency(node), Integer::sum);
            node.operands().forEach(operand -> heights.merge(operand, height, Math::max));
        }
    }

    /** Each loop but the last leaves some values in memory for those after it. */
    static List<Stage> of(VectorRoutine source, int registers) {
        Stage whole = Stage.whole(source);
        int chain = constants(source) + WORKING_REGISTERS <= registers ? LONG_CHAIN : SHORT_CHAIN;
        var stages = new ArrayList<Stage>();
        var reloads = new IdentityHashMap<Node, Node>();
        UnaryOperator<List<Node>> fromMemory =
                roots -> Graphs.rewrite(roots, new IdentityHashMap<>(reloads), UnaryOperator.identity());
        for (List<Node> spills : new Stages(source).cuts(chain)) {
            int first = whole.arrays() + reloads.size();
            stages.add(new Stage(first + spills.size(), fromMemory.apply(spills), first, List.of()));
            spills.forEach(spill -> reloads.put(spill, new Node.Input(spill.type(), whole.arrays() + reloads.size())));
        }
        List<Node> last = fromMemory.apply(source.roots());
        int outputs = whole.results().size();
        stages.add(new Stage(
                whole.arrays() + reloads.size(),
                last.subList(0, outputs),
                whole.firstResult(),
                last.subList(outputs, last.size())));
        return stages;
    }

    private static long constants(VectorRoutine source) {
        List<Node> nodes = source.nodes();
        return nodes.stream().filter(Node.Constant.class::isInstance).distinct().count()
                + nodes.stream().filter(Node.Lookup.class::isInstance).count();
    }

    private List<List<Node>> cuts(int chain) {
        int whole = Collections.max(heights.values());
        int loops = (whole + chain / 2) / chain;
        var cuts = new ArrayList<List<Node>>();
        Set<Node> stored = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int k = 1; k < loops; k++) {
            int ideal = whole * k / loops;
            // What is not on the longest chain may go either as early or as late as it can.
            IntStream.rangeClosed(ideal - chain / 3, ideal + chain / 3)
                    .boxed()
                    .flatMap(time -> Stream.of(
                            new Cut(live(node -> depths.get(node) <= time), Math.abs(time - ideal)),
                            new Cut(live(node -> heights.get(node) > whole - time), Math.abs(time - ideal))))
                    .min(Comparator.comparingInt(cut -> 6 * cut.live().size() + cut.miss()))
                    .map(cut -> cut.live().stream()
                            .filter(node -> !stored.contains(node))
                            .toList())
                    .filter(fresh -> !fresh.isEmpty()
                            && fresh.size() <= MAX_LIVE
                            && stored.size() + fresh.size() <= Frame.SPILLS)
                    .ifPresent(fresh -> {
                        stored.addAll(fresh);
                        cuts.add(fresh);
                    });
        }

        return cuts;
    }

    /** What is computed ahead of a cut and needed after it. A condition cannot be stored, so its operands are. */
    private List<Node> live(Predicate<Node> ahead) {
        Predicate<Node> kept = ahead.and(node -> node.type() != Type.BOOL && depths.get(node) > CHEAP);
        return Graphs.inOrder(roots, node -> kept.test(node) ? List.of() : node.operands()).stream()
                .filter(kept)
                .toList();
    }

    private static int latency(Node node) {
        if (!(node instanceof Node.Apply apply)) {
            return node instanceof Node.Lookup ? 8 : 0;
        }
        return switch (apply.op()) {
            case BITCAST -> 0;
            case DIV, SQRT -> 13;
            case CONVERT -> 6;
            case ADD, SUB, MUL, FMA -> node.type().isFloat() ? 4 : 1;
            default -> 1;
        };
    }
}
