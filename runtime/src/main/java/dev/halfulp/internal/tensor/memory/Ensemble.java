package dev.halfulp.internal.tensor.memory;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Walker;
import java.util.ArrayList;
import java.util.List;

/** A forest on a device. Threads may share it. */
public final class Ensemble implements AutoCloseable {
    private final Walker walker;
    private final List<Storage> tables = new ArrayList<>();

    private Ensemble(Engine engine, Forest forest) {
        this.walker = engine.backend().compile(forest);
    }

    public static Ensemble upload(Engine engine, Forest forest) {
        var ensemble = new Ensemble(engine, forest);
        try {
            engine.runBatch(() -> forest.tables()
                    .forEach(table -> ensemble.tables.add(Storage.copyOf(engine, table.type(), table.segment()))));
            return ensemble;
        } catch (RuntimeException e) {
            ensemble.close();
            throw e;
        }
    }

    /** Stores the f64 totals of some rows of f32 or f64. The offsets count elements. */
    public void walk(Type type, Memory rows, long rowsOffset, int count, Memory totals, long totalsOffset) {
        try (var pins = new Pins()) {
            var held = new ArrayList<Memory>();
            for (Storage table : tables) {
                held.add(pins.of(table));
            }
            walker.run(held, type, rows, rowsOffset, count, totals, totalsOffset);
        }
    }

    @Override
    public void close() {
        tables.forEach(Storage::close);
    }
}
