package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.MachineCode;
import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Footprint;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Emits loops as machine code. Emitting works on any machine; running needs what {@link Processor} checks. */
public final class X86Emitter implements Emitter {
    /** A fold holds up to 16 copies of its routine, so a longer one is better off in a map of its own. */
    private static final int MOST_FUSED_NODES = 48;

    private final InstructionSet set;
    private final boolean vnni;
    private final Consumer<String> listings;
    private final Set<MachineCode> mapped = ConcurrentHashMap.newKeySet();

    public X86Emitter(InstructionSet set) {
        this(set, null);
    }

    /** An emitter that also hands over each loop as assembly. */
    public X86Emitter(InstructionSet set, Consumer<String> listings) {
        this(set, false, listings);
    }

    X86Emitter(InstructionSet set, boolean vnni, Consumer<String> listings) {
        this.set = set;
        this.vnni = vnni;
        this.listings = listings;
    }

    /** An emitter for a set that this processor supports, which also uses VNNI if the processor has it. */
    public static X86Emitter forThisProcessor(InstructionSet set) {
        return new X86Emitter(set, Processor.hasVnni(set), null);
    }

    @Override
    public String description() {
        return set.vectorBytes * Byte.SIZE + "-bit vectors in " + set.title + " machine code";
    }

    @Override
    public Loop map(Routine routine, BitSet perRow) {
        Listing listing = newListing();
        Program program = MapLoop.emit(new Assembler(set, listing), routine, perRow);
        return finish(
                "map",
                program,
                Footprint.ofMap(routine, perRow),
                routine.scalars().size(),
                listing);
    }

    @Override
    public boolean fuses(Routine routine, BitSet perRow) {
        List<Node> nodes = Graphs.inOrder(routine.outputs());
        for (Node node : nodes) {
            if (node instanceof Node.Call) {
                return false;
            }
        }
        return nodes.size() <= MOST_FUSED_NODES;
    }

    @Override
    public Loop fold(Routine routine, BitSet perRow) {
        Listing listing = newListing();
        Program program = FoldLoop.emit(new Assembler(set, listing), routine, perRow);
        return finish(
                "fold",
                program,
                Footprint.ofFold(routine, perRow),
                routine.scalars().size(),
                listing);
    }

    @Override
    public Loop move(Move move, Type type, Type indexType) {
        if (move == Move.COPY || move == Move.SPREAD) {
            var perRow = new BitSet();
            perRow.set(Move.SOURCE, move == Move.SPREAD);
            return map(new Routine(List.of(type), List.of(), List.of(new Node.Input(type, 0))), perRow);
        }
        Listing listing = newListing();
        Program program = IndexedLoop.emit(new Assembler(set, listing), move, type, indexType);
        return finish(
                move == Move.GATHER ? "gather" : "scatter",
                program,
                Footprint.ofIndexed(move, type, indexType),
                0,
                listing);
    }

    @Override
    public Loop transpose(Type type) {
        Listing listing = newListing();
        Program program = TransposeLoop.emit(new Assembler(set, listing), type);
        return finish("transposition", program, Footprint.ofTransposition(type, squareSide(type)), 0, listing);
    }

    @Override
    public int squareSide(Type type) {
        return set.vectorBytes / type.arithmetic().bytes();
    }

    @Override
    public int vectorBytes() {
        return set.vectorBytes;
    }

    @Override
    public int tileVectors() {
        return set.hasMasks() ? 4 : 2;
    }

    @Override
    public Loop tile(Tile tile) {
        Listing listing = newListing();
        Program program = TileLoop.emit(new Assembler(set, listing), tile);
        return finish("tile", program, Footprint.ofTile(tile, set.vectorBytes), Tile.SCALARS, listing);
    }

    @Override
    public boolean chainsAreCanonical() {
        return true;
    }

    @Override
    public void withStandardArithmetic(Runnable work) {
        int found = Mxcsr.exchange(Mxcsr.STANDARD);
        try {
            work.run();
        } finally {
            Mxcsr.exchange(found);
        }
    }

    @Override
    public Optional<BoundLoops> boundLoops() {
        return Optional.of(new BoundLoops(BoundLoop.mostQueries(set), BoundLoop.levels(vnni), queries -> {
            Listing listing = newListing();
            Program program = BoundLoop.emit(new Assembler(set, listing), queries, vnni);
            return finish("bound", program, Footprint.ofBounds(queries), BoundLoops.SCALARS, listing);
        }));
    }

    private Listing newListing() {
        return listings == null ? null : new Listing();
    }

    private Loop finish(String name, Program program, Footprint footprint, int scalars, Listing listing) {
        byte[] bytes = program.finish();
        var code = new MachineCode(bytes, program.frameBytes(), set.hasMasks(), footprint, scalars, mapped);
        if (listing != null) {
            listings.accept("# A " + name + " for " + set.title
                    + ". rdi points to its arguments.\n    .intel_syntax noprefix\n" + listing);
        }
        return code;
    }

    /** How many loops lie in executable memory. */
    int mappedLoops() {
        return mapped.size();
    }

    @Override
    public void close() {
        for (MachineCode code : new ArrayList<>(mapped)) {
            code.close();
        }
    }
}
