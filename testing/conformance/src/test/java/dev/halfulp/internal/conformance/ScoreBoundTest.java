package dev.halfulp.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.search.QueryCoder;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Selection;
import dev.halfulp.internal.tensor.memory.Pins;
import dev.halfulp.scoring.Metric;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A search shows a wrong bound only if it loses a hit. This holds every score to its bounds. */
class ScoreBoundTest {
    private static final int ROWS = 2 * Codes.PANEL;
    private static final int QUERIES = 4;

    private final Device device = Device.open("cpu", 1, Long.MAX_VALUE);

    private final SharedLoops loops = new SharedLoops(new BytecodeEmitter());
    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
        device.close();
    }

    private static RowFormat format(int dimension, DType storage, Metric metric) {
        return new RowFormat(dimension, storage, metric == Metric.COSINE, metric == Metric.L2);
    }

    @ParameterizedTest
    @EnumSource
    void everyScoreLiesWithinItsBounds(HardRows kind) {
        for (Metric metric : Metric.values()) {
            for (DType storage : List.of(DType.F32, DType.F16)) {
                for (int dimension : new int[] {1, 5, 100, 1100}) {
                    RowFormat format = format(dimension, storage, metric);
                    try (Segment segment = coded(format, kind.sample(storage, ROWS, dimension, 1))) {
                        for (HardRows ofQueries : HardRows.values()) {
                            float[] queries = ofQueries.sample(DType.F32, QUERIES, dimension, 2);
                            check(segment, format, format.queries(queries, 0, QUERIES));
                        }
                    }
                }
            }
        }
    }

    private Segment coded(RowFormat format, float[] rows) {
        Segment segment = Segment.allocate(device, format, 0, rows.length / format.dimension());
        format.store(rows, 0, segment.capacity(), segment, 0);
        segment.copy().extend(segment, format, segment.capacity());
        return segment;
    }

    private void check(Segment segment, RowFormat format, float[] queries) {
        var panels = new int[ROWS / Codes.PANEL * Codes.panelWords(format.stride())];
        float[] centre;
        try (var pins = new Pins()) {
            Codes codes = segment.copy().pinned(pins);
            codes.memory().read(0, MemorySegment.ofArray(panels));
            centre = codes.centre();
        }
        // No row can be left out of a search for all of them.
        List<List<Selection.Hit>> scores = PrefilterCases.scan(segment, format, null, queries, ROWS);
        for (int query = 0; query < QUERIES; query++) {
            var coded = new QueryCoder(centre, format.distances(), query % 2 == 0 ? Codes.LEVELS : 64, loops, scratch)
                    .code(queries, query);
            assertEquals(ROWS, scores.get(query).size());
            for (Selection.Hit hit : scores.get(query)) {
                int row = (int) hit.id();
                int column = row / Codes.PANEL * Codes.panelWords(format.stride()) + row % Codes.PANEL;
                int product = product(panels, column, coded.words());
                float lower = bound(panels, column, product, coded.lower());
                float upper = bound(panels, column, product, coded.upper());
                boolean unbounded = lower == Float.NEGATIVE_INFINITY && upper == Float.POSITIVE_INFINITY;
                if (!unbounded && !(lower < hit.score() && hit.score() < upper)) {
                    fail(format + ": " + hit.score() + " of row " + row + " is not within " + lower + " and " + upper);
                }
            }
        }
    }

    private static int product(int[] panels, int column, int[] query) {
        int sum = 0;
        for (int word = 0; word < query.length; word++) {
            int ofRow = panels[column + (Codes.TERMS + word) * Codes.PANEL] ^ Codes.BIASES;
            for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
                sum += (byte) (ofRow >> shift) * (byte) (query[word] >> shift);
            }
        }
        return sum;
    }

    private static float bound(int[] panels, int column, int product, float[] weights) {
        float sum = weights[CodedQuery.CONSTANT];
        for (int term = 0; term < Codes.TERMS; term++) {
            float value = Float.intBitsToFloat(panels[column + term * Codes.PANEL]);
            sum += weights[term] * (term == Codes.STEP ? value * product : value);
        }
        return sum;
    }
}
