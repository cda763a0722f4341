package dev.halfulp.internal.cpu.codegen.aarch64;

import dev.halfulp.internal.cpu.codegen.MachineEmitter;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.os.Native;
import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.Footprint;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Codes;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Consumer;

/** Emits loops for AArch64. Running them needs what {@link ArmLevel#highest} checks. */
public final class ArmEmitter extends MachineEmitter {
    private final ArmLevel level;

    /** Each loop's assembly is passed to {@code listings}, unless that is null. */
    public ArmEmitter(ArmLevel level, Consumer<String> listings) {
        super(listings);
        this.level = level;
    }

    @Override
    public String description() {
        return "128-bit vectors (" + level.title + ") in AArch64 machine code";
    }

    @Override
    protected ArmAssembler newAssembler(boolean far) {
        return new ArmAssembler(far, lists() ? new ArmListing() : null);
    }

    @Override
    protected String heading(String loop) {
        return "// A " + loop + " for AArch64. x0 points to its arguments.\n    .arch " + level.architecture
                + "\n    .balign 64\n";
    }

    @Override
    public long exchangeControl(long value) {
        return Native.call(Exchange.CODE, value, 0, 0, 0, 0);
    }

    @Override
    protected long standardControl() {
        return ArmAbi.STANDARD_CONTROL;
    }

    @Override
    public int vectorBytes() {
        return 16;
    }

    @Override
    public int tileVectors() {
        return NeonTileLoop.VECTORS;
    }

    @Override
    public Loop tile(Tile tile) {
        Procedure procedure = NeonTileLoop.emit(newAssembler(false), tile);
        return finish("tile", procedure, Footprint.ofTile(tile, vectorBytes()), Tile.SCALARS);
    }

    @Override
    public IntegerTile integerTileOf(Contraction contraction) {
        return integerTileOf(contraction.left(), contraction.right());
    }

    IntegerTile integerTileOf(Type left, Type right) {
        return NeonIntegerLoop.layout(left, right, level);
    }

    @Override
    public Loop integerTile(IntegerTile tile) {
        Procedure procedure = new NeonIntegerLoop(newAssembler(false), tile, level).emit();
        return finish("tile of integers", procedure, Footprint.ofIntegerTile(tile), IntegerTile.SCALARS);
    }

    @Override
    public Optional<BoundLoops> boundLoops() {
        if (level == ArmLevel.NEON) {
            return Optional.empty();
        }
        return Optional.of(new BoundLoops(NeonBoundLoop.MOST_QUERIES, Codes.LEVELS, queries -> {
            Procedure procedure = NeonBoundLoop.emit(newAssembler(false), queries, level == ArmLevel.BYTE_MATRICES);
            return finish("bound", procedure, Footprint.ofBounds(queries), BoundLoops.SCALARS);
        }));
    }

    @Override
    public Optional<Loop> treeLoop(TreeLoop loop) {
        Procedure procedure = new NeonTreeLoops(newAssembler(false), loop).emit();
        return Optional.of(finish("tree loop", procedure, Footprint.ofTrees(loop), 0));
    }

    /**
     * A function that sets FPCR and returns its old value. Few processes need its page of code, so it is never freed.
     */
    private static final class Exchange {
        static final MemorySegment CODE = Native.map(assemble());

        private static byte[] assemble() {
            var code = new ArmAssembler(false, null);
            Register argument = ArmAbi.FRAME;
            code.readControl(ArmAbi.TEMPORARY);
            code.writeControl(argument);
            code.move(argument, ArmAbi.TEMPORARY);
            code.ret();
            return code.finish();
        }
    }
}
