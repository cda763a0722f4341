package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Footprint;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Emits loops as machine code. Emitting works on any machine. A subclass gives its processor's assembler and micro-kernels. */
public abstract class MachineEmitter implements Emitter {
    /** A fold holds up to 16 copies of its routine, so a longer one is better off in a map of its own. */
    private static final int MOST_FUSED_NODES = 48;

    private final Consumer<String> listings;
    private final Set<MachineCode> mapped = ConcurrentHashMap.newKeySet();

    /** Takes what is to be given each loop as assembly, or null. */
    protected MachineEmitter(Consumer<String> listings) {
        this.listings = listings;
    }

    /** An empty assembler, whose jumps reach any distance if they are to be far. */
    protected abstract Assembler newAssembler(boolean far);

    /** The first lines of a loop's assembly. */
    protected abstract String heading(String loop);

    /** Sets this thread's control register of floating-point arithmetic, and gives what it was. */
    public abstract long exchangeControl(long value);

    /** The value of that register that rounds to nearest, keeps subnormals, and traps on nothing. */
    protected abstract long standardControl();

    protected final boolean lists() {
        return listings != null;
    }

    @Override
    public final Loop map(Routine routine, BitSet perRow) {
        Footprint footprint = Footprint.ofMap(routine, perRow);
        int scalars = routine.scalars().size();
        try {
            return finish("map", MapLoop.emit(newAssembler(false), routine, perRow), footprint, scalars);
        } catch (Assembler.OutOfReach _) {
            return finish("map", MapLoop.emit(newAssembler(true), routine, perRow), footprint, scalars);
        }
    }

    @Override
    public final boolean fuses(Routine routine, BitSet perRow) {
        List<Node> nodes = Graphs.inOrder(routine.outputs());
        for (Node node : nodes) {
            if (node instanceof Node.Call) {
                return false;
            }
        }
        return nodes.size() <= MOST_FUSED_NODES;
    }

    @Override
    public final Loop fold(Routine routine, BitSet perRow) {
        Procedure procedure = FoldLoop.emit(newAssembler(false), routine, perRow);
        return finish(
                "fold",
                procedure,
                Footprint.ofFold(routine, perRow),
                routine.scalars().size());
    }

    @Override
    public final Loop move(Move move, Type type, Type indexType) {
        if (move == Move.COPY || move == Move.SPREAD) {
            var perRow = new BitSet();
            perRow.set(Move.SOURCE, move == Move.SPREAD);
            return map(new Routine(List.of(type), List.of(), List.of(new Node.Input(type, 0))), perRow);
        }
        Procedure procedure = IndexedLoop.emit(newAssembler(false), move, type, indexType);
        return finish(
                move == Move.GATHER ? "gather" : "scatter", procedure, Footprint.ofIndexed(move, type, indexType), 0);
    }

    @Override
    public final Loop transpose(Type type) {
        Procedure procedure = TransposeLoop.emit(newAssembler(false), type);
        return finish("transposition", procedure, Footprint.ofTransposition(type, squareSide(type)), 0);
    }

    @Override
    public final Loop columnChains(Type type) {
        Procedure procedure = ColumnChainLoop.emit(newAssembler(false), type);
        return finish("product of a row with columns", procedure, Footprint.ofColumnChains(type, squareSide(type)), 0);
    }

    @Override
    public final int squareSide(Type type) {
        return vectorBytes() / type.arithmetic().bytes();
    }

    @Override
    public final boolean chainsAreCanonical() {
        return true;
    }

    @Override
    public final void withStandardArithmetic(Runnable work) {
        long found = exchangeControl(standardControl());
        try {
            work.run();
        } finally {
            exchangeControl(found);
        }
    }

    /** Ends a function, and gives it as a loop. */
    protected final Loop finish(String name, Procedure procedure, Footprint footprint, int scalars) {
        var code = new MachineCode(procedure, footprint, scalars, mapped);
        if (listings != null) {
            listings.accept(heading(name) + procedure.code.listing);
        }
        return code;
    }

    /** How many loops lie in executable memory. */
    public final int mappedLoops() {
        return mapped.size();
    }

    @Override
    public final void close() {
        for (MachineCode code : new ArrayList<>(mapped)) {
            code.close();
        }
    }
}
