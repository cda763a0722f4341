package dev.halfulp.internal.cpu.bytecode;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.HalfArithmetic;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.BoundedCache;
import java.lang.management.ManagementFactory;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Emits loops as hidden classes, which the JVM unloads once nothing uses them. */
public final class BytecodeEmitter implements Emitter {
    private static final int CACHED_PASSES = 512;

    /**
     * The bytes in a row of a micro-kernel's panel: a few of the processor's vectors, once the JIT has vectorised it.
     */
    private static final int PANEL_BYTES = 128;

    private static final AtomicBoolean WARNED_OF_FMA = new AtomicBoolean();

    /** The device's kernels share their passes, so that the JIT compiles each once. */
    private final BoundedCache<String, GeneratedLoop> bodies = new BoundedCache<>(CACHED_PASSES);

    /** Says once, on standard error, if the JVM does each fma in software. */
    public static void warnIfSlow() {
        if (option("UseFMA").equals("false") && !WARNED_OF_FMA.getAndSet(true)) {
            System.err.println(
                    "halfulp: this JVM has no FMA instruction to use, so functions on cpu are about 100 times slower");
        }
    }

    /** The value of one of HotSpot's options, or an empty text in a JVM that does not tell. */
    private static String option(String name) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return "";
        }
        try {
            return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption(name)
                    .getValue();
        } catch (IllegalArgumentException _) {
            return "";
        }
    }

    @Override
    public String description() {
        return "scalar code in bytecode";
    }

    @Override
    public Loop map(Routine routine, BitSet perRow) {
        List<Pass> passes = PassPlanner.plan(routine.rewrite(HalfArithmetic::lower), this);
        return () -> new TiledMap(routine, perRow, passes);
    }

    @Override
    public boolean fuses(Routine routine, BitSet perRow) {
        return perRow.isEmpty() && routine.outputs().stream().allMatch(Node.Input.class::isInstance);
    }

    @Override
    public Loop fold(Routine routine, BitSet perRow) {
        return () -> new ArrayFold(routine);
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

    @Override
    public int vectorBytes() {
        return PANEL_BYTES;
    }

    @Override
    public int tileVectors() {
        return 1;
    }

    @Override
    public Loop tile(Tile tile) {
        return () -> new ScalarTile(tile, PANEL_BYTES);
    }

    GeneratedLoop body(Routine pass) {
        return bodies.get(pass.fingerprint(), _ -> ScalarEmitter.generate(pass.inlinedOnce()));
    }

    @Override
    public void close() {
        bodies.clear();
    }
}
