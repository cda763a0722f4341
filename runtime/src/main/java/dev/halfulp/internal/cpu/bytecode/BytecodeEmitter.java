package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.BoundedCache;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Emits loops as hidden classes, which the JVM unloads once nothing uses them. */
public final class BytecodeEmitter implements Emitter {
    private static final int CACHED_PASSES = 512;

    /** 128, 256 or 512, or 0 for scalar code. */
    final int vectorBits;

    final Warmer warmer;

    /** The device's kernels share their passes, folds and micro-kernels, so that each is warmed once. */
    private final BoundedCache<String, Pass> passes = new BoundedCache<>(CACHED_PASSES);

    private final Map<List<Object>, LazyBody> bodies = new ConcurrentHashMap<>();

    /** With {@code eager}, vector code runs even before the JIT has compiled it, which is slow but lets tests reach it. */
    public BytecodeEmitter(int vectorBits, boolean eager) {
        this.vectorBits = vectorBits;
        this.warmer = new Warmer(eager);
    }

    /** Whether any vector code is still waiting for the JIT, so that scalar code stands in for it. */
    public boolean isWarmingUp() {
        return warmer.isBusy();
    }

    /** How many vector loops the JIT has failed to compile well, so that scalar code does their work for good. */
    public int loopsLeftScalar() {
        return warmer.givenUp();
    }

    @Override
    public String description() {
        return (vectorBits == 0 ? "scalar code" : vectorBits + "-bit vectors") + " in bytecode";
    }

    @Override
    public Loop map(Routine routine, BitSet perRow) {
        WideHalves wide = WideHalves.of(routine);
        Plan plan = Planner.plan(wide.routine(), this);
        return () -> new TiledMap(routine, perRow, wide, plan);
    }

    @Override
    public boolean fuses(Routine routine, BitSet perRow) {
        return perRow.isEmpty() && routine.outputs().stream().allMatch(Node.Input.class::isInstance);
    }

    @Override
    public Loop fold(Routine routine, BitSet perRow) {
        return () -> new ArrayFold(routine, this);
    }

    @Override
    public Loop move(Move move, Type type, Type indexType) {
        return () -> new Mover(move, type, indexType);
    }

    @Override
    public Loop transpose(Type type) {
        return () -> new Transposer(type);
    }

    @Override
    public int squareSide(Type type) {
        return 1;
    }

    /** A micro-kernel is two of the processor's vectors wide. They count as one, so that there is only one width to warm. */
    @Override
    public int vectorBytes() {
        return 2 * (vectorBits == 0 ? 256 : vectorBits) / Byte.SIZE;
    }

    @Override
    public int tileVectors() {
        return 1;
    }

    @Override
    public Loop tile(Tile tile) {
        return () -> new MicroKernel(tile, this);
    }

    Pass pass(Routine routine) {
        return passes.get(routine.fingerprint(), _ -> new Pass(routine.inlinedOnce(), this));
    }

    LazyBody shared(List<Object> key, Function<List<Object>, LazyBody> maker) {
        return bodies.computeIfAbsent(key, maker);
    }

    @Override
    public void close() {
        warmer.close();
        passes.clear();
    }
}
