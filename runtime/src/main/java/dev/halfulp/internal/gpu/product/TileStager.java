package dev.halfulp.internal.gpu.product;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Copies a work-group's lines of one factor to shared memory, in the order of their terms, whatever their layout in
 * global memory. They wait in registers between {@link #fetch} and {@link #stash}, so that the loads overlap the
 * arithmetic.
 */
final class TileStager {
    private static final int RUN = FactorReader.RUN;

    /** One of this thread's runs. {@code line} and {@code place} are its distances from the thread's first run. */
    private record Run(int line, int place, List<Node> starts, List<Variable> values) {}

    /** The distance between terms in shared memory. */
    final int pitch;

    private final ProgramBuilder code;
    private final FactorReader factor;
    private final GroupTile tile;
    private final Node line;
    private final Node place;
    private final Node term;
    private final boolean uneven;
    private final List<Run> runs = new ArrayList<>();

    TileStager(FactorReader factor, GroupTile tile, int lines, Node firstLine) {
        this.code = factor.code();
        this.factor = factor;
        this.tile = tile;
        this.pitch = lines + tile.padding();
        Node thread = code.query(Statement.Builtin.THREAD);
        boolean along = factor.layout().alongDepth();
        // Along the depth, two threads read a line's eight terms, which are one sector.
        int across = along ? 2 * lines : lines / RUN;
        int terms = along ? 2 * RUN : 1;
        Node within = code.compute(thread.and(across - 1));
        Node round = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(across)));
        Node half = along ? code.compute(thread.and(1).mul(RUN)) : integer(0);
        line = code.compute(along ? within.shiftRight(1) : within.mul(RUN));
        place = code.compute(round.mul(terms).add(half));
        term = code.compute(along ? round.mul(tile.termOffset(terms)).add(half) : tile.termOffset(place));
        int count = lines * tile.depth() / RUN;
        uneven = count % tile.threads() != 0;
        var starts = new HashMap<Integer, List<Node>>();
        for (int first = 0; first < count; first += tile.threads()) {
            int further = along ? first % across / 2 : first % across * RUN;
            runs.add(new Run(
                    further,
                    first / across * terms,
                    starts.computeIfAbsent(
                            further, _ -> factor.runsAt(firstLine.add(line).add(further))),
                    code.zeros(factor.region().type(), RUN)));
        }
    }

    /** Loads this thread's share of the terms from a first one on. */
    void fetch(Node first) {
        Node own = code.compute(first.add(term));
        eachRun(run -> factor.read(run.starts(), own, tile.termOffset(run.place()), tile.filled(), run.values()));
    }

    /** Stores what has been fetched, in the type of the shared memory. */
    void stash(Region shared, int origin) {
        Node own = code.compute(place.mul(pitch).add(line));
        eachRun(run -> {
            int at = origin + run.place() * pitch + run.line();
            List<Node> values = run.values().stream()
                    .map(value -> value.convert(shared.type()))
                    .toList();
            if (factor.layout().alongDepth()) {
                IntStream.range(0, RUN)
                        .forEach(k -> code.store(shared, own.add(at + k * pitch), List.of(values.get(k))));
            } else {
                code.store(shared, own.add(at), values);
            }
        });
    }

    private void eachRun(Consumer<Run> action) {
        for (Run run : runs) {
            if (uneven) {
                code.when(place.isLess(tile.depth() - run.place()), () -> action.accept(run));
            } else {
                action.accept(run);
            }
        }
    }
}
