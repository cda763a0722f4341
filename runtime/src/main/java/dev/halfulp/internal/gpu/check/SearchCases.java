package dev.halfulp.internal.gpu.check;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.prefilter.RowCoder;
import dev.halfulp.internal.reference.ReferenceBackend;
import dev.halfulp.internal.spi.Backoff;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Small cases of search, which give the ranks and the ids of the hits. */
final class SearchCases {
    private static final int STRIDE = 64;
    private static final int HITS = 3;

    private SearchCases() {}

    /**
     * Two searches. Five queries use the tiled kernel. One query uses the streaming kernel, over enough rows that the
     * device selects the hits itself.
     */
    static LongStream scan(CaseMemory trial) {
        return LongStream.concat(search(trial, 5, 35, false), sparse(trial));
    }

    /** One query over many rows. Most are zeros, which cannot be hits, so the slow reference scans only the others. */
    private static LongStream sparse(CaseMemory trial) {
        int count = 4200;
        int[] filled = IntStream.range(0, count).filter(row -> row % 127 == 8).toArray();
        var rows = new float[count * STRIDE];
        IntStream.of(filled).forEach(row -> System.arraycopy(trial.floats(STRIDE), 0, rows, row * STRIDE, STRIDE));
        Scan scan = scanOf(trial, 1, rows, trial.device instanceof ReferenceBackend ? filled : null, null);
        trial.device.scan(List.of(scan));
        return hits(trial, scan);
    }

    static LongStream prefilter(CaseMemory trial) {
        return search(trial, 1, 2 * Codes.PANEL, true);
    }

    static LongStream pairs(CaseMemory trial) {
        Scan scan = scanOf(trial, 1, trial.floats(20 * STRIDE), null, null);
        trial.device.scanEach(List.of(List.of(scan)));
        return hits(trial, scan);
    }

    private static LongStream search(CaseMemory trial, int queries, int rows, boolean coded) {
        float[] values = trial.floats(rows * STRIDE);
        Scan scan = scanOf(trial, queries, values, null, coded ? codes(trial, values, rows) : null);
        trial.device.scan(List.of(scan));
        return hits(trial, scan);
    }

    private static Scan scanOf(CaseMemory trial, int queries, float[] rows, int[] chosen, Codes codes) {
        return new Scan(
                Type.F32,
                STRIDE,
                false,
                trial.upload(MemorySegment.ofArray(rows)),
                null,
                codes,
                chosen,
                chosen == null ? rows.length / STRIDE : chosen.length,
                0,
                trial.floats(queries * STRIDE),
                Stream.generate(() -> new Selection(HITS)).limit(queries).toList());
    }

    private static Codes codes(CaseMemory trial, float[] rows, int count) {
        var centre = new float[STRIDE];
        var coder = new RowCoder(centre, false);
        var panels = new int[count / Codes.PANEL * Codes.panelWords(STRIDE)];
        IntStream.range(0, count).forEach(row -> coder.code(rows, row, 1, panels));
        return new Codes(trial.upload(MemorySegment.ofArray(panels)), count, centre, new Backoff());
    }

    private static LongStream hits(CaseMemory trial, Scan scan) {
        trial.device.finish();
        return scan.best().stream()
                .flatMap(best -> best.bestFirst().stream())
                .flatMapToLong(hit -> LongStream.of(hit.rank(), hit.id()));
    }
}
