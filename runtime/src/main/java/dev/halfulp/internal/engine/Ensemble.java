package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Walker;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A forest on a device. Threads may share it. */
public final class Ensemble implements AutoCloseable {
    private final Engine engine;
    private final Forest forest;
    private final Walker walker;
    private final List<Storage> tables = new ArrayList<>();

    private Ensemble(Engine engine, Forest forest) {
        this.engine = engine;
        this.forest = forest;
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

    /** The f64 matrix of each row's total for each output. */
    public Value totals(Value rows) {
        Shape shape = Shape.of(rows);
        Shape.commonEngine(tables.getFirst().shape, shape);
        if (!shape.isMatrix()
                || shape.columns() != forest.features
                || (rows.type != Type.F32 && rows.type != Type.F64)) {
            throw new IllegalArgumentException("the trees take rows of " + forest.features + " F32 or F64 values, not "
                    + shape + " of " + rows.type);
        }
        return new Totals(rows);
    }

    /** What the trees make of some rows. */
    final class Totals extends Value {
        final Value rows;

        private Totals(Value rows) {
            super(Type.F64, Shape.matrix(engine, rows.shape.rows(), forest.outputs));
            this.rows = rows;
        }

        void store(Storage ofRows, Storage target) {
            List<Storage> buffers =
                    Stream.concat(tables.stream(), Stream.of(ofRows, target)).toList();
            var held = new ArrayList<Memory>();
            try {
                buffers.forEach(buffer -> held.add(buffer.acquire()));
                if (shape.rows() > 0) {
                    walker.run(
                            held.subList(0, tables.size()),
                            rows.type,
                            held.get(tables.size()),
                            ofRows.offset,
                            (int) shape.rows(),
                            held.getLast(),
                            0);
                }
            } finally {
                buffers.subList(0, held.size()).forEach(Storage::release);
            }
        }
    }

    @Override
    public void close() {
        tables.forEach(Storage::close);
    }
}
