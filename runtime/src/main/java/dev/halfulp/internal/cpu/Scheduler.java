package dev.halfulp.internal.cpu;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.cpu.map.KernelLoops;
import dev.halfulp.internal.cpu.map.KernelSchedule;
import dev.halfulp.internal.cpu.product.IntegerSchedule;
import dev.halfulp.internal.cpu.product.ProductSchedule;
import dev.halfulp.internal.cpu.search.Prefilter;
import dev.halfulp.internal.cpu.search.ScanSchedule;
import dev.halfulp.internal.cpu.trees.ForestSchedule;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Walker;
import java.util.function.IntConsumer;

/** One device's schedules, with its threads and its emitter, which it owns. */
public final class Scheduler implements AutoCloseable {
    private final SharedLoops loops;
    private final Workers workers;

    public Scheduler(Emitter emitter, int threads) {
        loops = new SharedLoops(emitter);
        workers = new Workers(threads, emitter);
    }

    public Executable compile(Kernel kernel) {
        return new KernelSchedule(kernel, loops, workers);
    }

    public Multiplier compile(Contraction contraction) {
        return contraction.order().isInteger()
                ? new IntegerSchedule(contraction, loops, workers)
                : new ProductSchedule(contraction, loops, workers);
    }

    public Walker compile(Forest forest) {
        return new ForestSchedule(forest, loops, workers);
    }

    /** Has the emitter make the loops that do the bulk of a kernel's work, without running them. */
    public void emit(Kernel kernel) {
        try (var own = new KernelLoops(kernel, loops.emitter)) {
            boolean folds = kernel.kind() != Kernel.Kind.MAP && !kernel.scatters();
            if (kernel.span() == Kernel.Span.COLUMN) {
                own.get(KernelLoops.Use.ACCUMULATE, false);
            } else if (own.fuses) {
                own.get(KernelLoops.Use.FOLD, false);
            } else {
                own.get(KernelLoops.Use.STORE, false);
                if (folds) {
                    loops.foldOfArrays(
                            kernel.termType(), kernel.routine().outputs().size());
                }
            }
        }
    }

    /** Has the emitter make a product's widest micro-kernel and its epilogue, without running them. */
    public void emit(Contraction contraction) {
        if (contraction.order().isInteger()) {
            loops.integerTile(loops.emitter.integerTileOf(contraction));
        } else {
            Tile.Order order = contraction.order() == Contraction.Order.LANES ? Tile.Order.LANES : Tile.Order.CHAIN;
            loops.tile(new Tile(contraction.left().arithmetic(), Tile.ROWS, loops.emitter.tileVectors(), order));
        }
        emit(contraction.epilogue());
    }

    public void share(int parts, IntConsumer part) {
        workers.share(parts, part);
    }

    public void scan(Scan scan) {
        ScanSchedule.run(scan, loops, workers);
    }

    public boolean prefilters(long indexRows, int rows, int rowBytes) {
        return loops.emitter.boundLoops().isPresent() && Prefilter.pays(indexRows, rows, rowBytes);
    }

    @Override
    public void close() {
        workers.close();
        loops.emitter.close();
    }
}
