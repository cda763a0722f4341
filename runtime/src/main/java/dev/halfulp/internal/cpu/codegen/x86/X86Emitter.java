package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.MachineEmitter;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.Footprint;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Contraction;
import java.util.Optional;
import java.util.function.Consumer;

/** Emits loops for x86-64. Running them needs what {@link Processor} checks. */
public final class X86Emitter extends MachineEmitter {
    private final InstructionSet set;
    private final boolean vnni;

    public X86Emitter(InstructionSet set) {
        this(set, null);
    }

    /** An emitter that also hands over each loop as assembly. */
    public X86Emitter(InstructionSet set, Consumer<String> listings) {
        this(set, false, listings);
    }

    X86Emitter(InstructionSet set, boolean vnni, Consumer<String> listings) {
        super(listings);
        this.set = set;
        this.vnni = vnni;
    }

    /** An emitter for a set that this processor supports, which also uses VNNI if the processor has it. */
    public static X86Emitter forThisProcessor(InstructionSet set) {
        return new X86Emitter(set, Processor.hasVnni(set), null);
    }

    @Override
    public String description() {
        return set.vectorBytes * Byte.SIZE + "-bit vectors in " + set.title + " machine code";
    }

    /** Every jump has 32 bits. */
    @Override
    protected X86Assembler newAssembler(boolean far) {
        return new X86Assembler(set, lists() ? new X86Listing() : null);
    }

    @Override
    protected String heading(String loop) {
        return "# A " + loop + " for " + set.title + ". rdi points to its arguments.\n    .intel_syntax noprefix\n";
    }

    @Override
    public long exchangeControl(long value) {
        return Mxcsr.exchange((int) value);
    }

    @Override
    protected long standardControl() {
        return Mxcsr.STANDARD;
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
        Procedure procedure = TileLoop.emit(newAssembler(false), tile);
        return finish("tile", procedure, Footprint.ofTile(tile, set.vectorBytes), Tile.SCALARS);
    }

    @Override
    public IntegerTile integerTileOf(Contraction contraction) {
        return new IntegerTile(
                IntegerTile.Words.of(contraction.left(), contraction.right(), vnni),
                tileVectors() * set.vectorBytes / Integer.BYTES,
                0);
    }

    @Override
    public boolean prefersSmallQuads() {
        return !vnni;
    }

    @Override
    public Loop integerTile(IntegerTile tile) {

        Procedure procedure = X86IntegerLoop.emit(newAssembler(false), tile, vnni);
        return finish("tile of integers", procedure, Footprint.ofIntegerTile(tile), IntegerTile.SCALARS);
    }

    @Override
    public Optional<BoundLoops> boundLoops() {
        return Optional.of(new BoundLoops(BoundLoop.mostQueries(set), BoundLoop.levels(vnni), queries -> {
            Procedure procedure = BoundLoop.emit(newAssembler(false), queries, vnni);
            return finish("bound", procedure, Footprint.ofBounds(queries), BoundLoops.SCALARS);
        }));
    }

    @Override
    public Optional<Loop> treeLoop(TreeLoop loop) {
        return Optional.of(
                finish("tree loop", new X86TreeLoops(newAssembler(false), loop).emit(), Footprint.ofTrees(loop), 0));
    }
}
