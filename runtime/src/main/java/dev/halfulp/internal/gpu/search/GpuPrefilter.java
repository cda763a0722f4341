package dev.halfulp.internal.gpu.search;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.search.Stretches.Piece;
import dev.halfulp.internal.gpu.search.Stretches.Stretch;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Scan;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Scans coded rows. For a stretch of rows at a time, the device codes the queries, bounds every score, finds a threshold that k rows
 * are sure to reach, and scores the rows that may reach it. At the end it picks the best of those. Only then does the host wait,
 * to learn whether a query had more survivors than room and needs a full scan.
 *
 * <p>Positions count every row of a scan's panels, from that of its first chosen row to that of its last.
 */
public final class GpuPrefilter {
    /** About how many rows survive the prefilter for each of the k hits, when k is large. */
    private static final int SURVIVORS_OF_A_HIT = 16;

    private static final int LEAST_ROOM = 512;
    private static final int LEAST_BUCKETS = 1024;

    private final GpuSearch search;
    private final GpuDevice device;
    private final List<Scan> scans;
    private final int queries;
    private final int stride;
    private final Stretches positions;
    private final BoundSchedule bounds;

    /** The most survivors of a query that are scored. */
    private final int room;

    /** The device's memory that lasts from one stretch to the next. */
    private record Work(
            int bucketCount, Memory uppers, Memory buckets, Memory thresholds, Memory counts, Memory candidates) {}

    GpuPrefilter(GpuSearch search, List<Scan> scans) {
        this.search = search;
        this.scans = scans;
        device = search.device;
        queries = search.best.size();
        stride = scans.getFirst().stride();
        positions = new Stretches(scans.stream()
                .mapToInt(scan -> Math.ceilDiv(endRow(scan), Codes.PANEL) * Codes.PANEL - firstRow(scan))
                .toArray());
        bounds = BoundSchedule.of(queries);
        // A survivor's row is read for one query alone, where the full scan of many queries shares each read among
        // them.
        int share = queries <= ScoreSchedule.FEW_QUERIES ? 8 : 32;
        room = Math.clamp(positions.total() / share, LEAST_ROOM, search.stretch);
    }

    /**
     * Whether the prefilter is faster than a full scan. Its extra launches take as long as reading some tens of
     * megabytes, and short rows are hardly longer than their codes.
     */
    public static boolean pays(long indexRows, int rows, int rowBytes) {
        return indexRows * rowBytes >= 64 << 20
                && (long) rows * rowBytes >= 4 << 20
                && rowBytes >= 256
                && indexRows >= 1 << 14;
    }

    /**
     * Whether a scan has codes for nearly all its rows. Rows without codes always survive, so only a few are allowed.
     */
    static boolean canTake(Scan scan) {
        return scan.codes() != null && endRow(scan) - scan.codes().rows() < Codes.PANEL;
    }

    private static int firstRow(Scan scan) {
        return scan.row(0) / Codes.PANEL * Codes.PANEL;
    }

    private static int endRow(Scan scan) {
        return scan.row(scan.count() - 1) + 1;
    }

    boolean isWorthTrying() {
        return search.wanted <= room / SURVIVORS_OF_A_HIT
                && (search.dialect.byteDots() || queries <= BoundSchedule.MOST_WITHOUT_BYTE_DOTS)
                && scans.getFirst().codes().backoff().allows();
    }

    /** Waits for the hits, and gives the scans that are still needed, which have no codes. */
    public List<Scan> run() {
        int longest = Math.min(search.stretch, positions.total());
        // With four buckets for each hit, few of the best rows share one.
        int buckets = Math.max(Integer.highestOneBit(search.wanted) * 8, LEAST_BUCKETS);
        var work = new Work(
                buckets,
                search.allocate((long) longest * Integer.BYTES),
                zeros(buckets),
                search.allocate(Integer.BYTES),
                zeros(1),
                search.allocate((long) room * Long.BYTES));
        for (Stretch stretch : positions.cut(longest)) {
            bound(stretch, work);
            device.launch(
                    ThresholdSchedule.class,
                    () -> ThresholdSchedule.program(search.dialect),
                    queries,
                    List.of(work.buckets(), work.thresholds()),
                    buckets,
                    search.wanted);
            stretch.pieces().forEach(piece -> scoreSurvivors(stretch, piece, work));
        }
        Memory lists = search.allocate((long) search.wanted * Long.BYTES);
        device.launch(
                SelectSchedule.CANDIDATES,
                () -> SelectSchedule.CANDIDATES.program(search.dialect),
                queries,
                List.of(work.candidates(), lists, work.counts()),
                room,
                room,
                search.wanted,
                search.wanted,
                0,
                0);
        search.offerLater(lists, search.wanted, this::idAt);

        var counts = new int[queries];
        work.counts().read(0, MemorySegment.ofArray(counts));
        int[] overflowed = IntStream.range(0, queries)
                .filter(query -> counts[query] > room)
                .toArray();
        scans.getFirst().codes().backoff().record(2 * overflowed.length <= queries);
        return overflowed.length == 0 ? List.of() : Scan.inFull(scans, overflowed);
    }

    private Memory zeros(int wordsOfQuery) {
        Memory memory = search.allocate((long) wordsOfQuery * Integer.BYTES);
        memory.clear((long) queries * wordsOfQuery * Integer.BYTES);
        return memory;
    }

    private void bound(Stretch stretch, Work work) {
        Dialect dialect = bounds.isForMatrixUnits() ? device.integerDialect() : search.dialect;
        int places = bounds.places(queries);
        int words = QueryCodeSchedule.words(stride, places);
        List<Piece> pieces = stretch.pieces();
        try (Memory coded = device.allocate((long) pieces.size() * words * Integer.BYTES)) {
            codeQueries(pieces, places, coded);
            for (int k = 0; k < pieces.size(); k++) {
                Piece piece = pieces.get(k);
                Scan scan = scans.get(piece.scan());
                int first = firstRow(scan) + piece.first();
                try (Memory mask = scan.chosen() == null
                        ? device.allocate(1)
                        : device.upload(MemorySegment.ofArray(bitsOf(scan, first, piece.count())))) {
                    device.launch(
                            bounds,
                            () -> bounds.program(dialect),
                            bounds.groups(piece.count(), queries),
                            List.of(scan.codes().memory(), coded, mask, work.uppers(), work.buckets()),
                            stride,
                            queries,
                            (long) k * words,
                            first,
                            scan.codes().rows(),
                            endRow(scan),
                            scan.chosen() == null ? 0 : 1,
                            stretch.count(),
                            piece.offset(),
                            stretch.start() + piece.offset(),
                            work.bucketCount());
                }
            }
        }
    }

    private void codeQueries(List<Piece> pieces, int places, Memory coded) {
        var centres = new float[pieces.size() * stride];
        for (int k = 0; k < pieces.size(); k++) {
            System.arraycopy(scans.get(pieces.get(k).scan()).codes().centre(), 0, centres, k * stride, stride);
        }
        var schedule = new QueryCodeSchedule(scans.getFirst().distances());
        try (Memory ofCentres = device.upload(MemorySegment.ofArray(centres))) {
            device.launch(
                    schedule,
                    () -> schedule.program(search.dialect),
                    pieces.size() * places,
                    List.of(search.queries, ofCentres, coded),
                    stride,
                    queries,
                    places);
        }
    }

    /** A bit for each of some rows, which is set if the row is chosen. */
    private static int[] bitsOf(Scan scan, int first, int count) {
        var words = new int[count / Integer.SIZE];
        int[] chosen = scan.chosen();
        int end = scan.positionOf(first + count);
        for (int position = scan.positionOf(first); position < end; position++) {
            int bit = chosen[position] - first;
            int last = position + Integer.SIZE - 1;
            if (bit % Integer.SIZE == 0 && last < end && chosen[last] - chosen[position] == Integer.SIZE - 1) {
                words[bit / Integer.SIZE] = -1;
                position = last;
            } else {
                words[bit / Integer.SIZE] |= 1 << (bit % Integer.SIZE);
            }
        }
        return words;
    }

    private void scoreSurvivors(Stretch stretch, Piece piece, Work work) {
        Scan scan = scans.get(piece.scan());
        var schedule = new SurvivorSchedule(RowScore.of(scan));
        device.launch(
                schedule,
                () -> schedule.program(search.dialect),
                SurvivorSchedule.groups(piece.count(), queries),
                List.of(
                        scan.rows(),
                        search.queries,
                        search.orUnused(scan.scales()),
                        work.uppers(),
                        work.thresholds(),
                        work.counts(),
                        work.candidates()),
                stride,
                firstRow(scan) + piece.first(),
                piece.count(),
                stretch.count(),
                piece.offset(),
                stretch.start() + piece.offset(),
                room);
    }

    private long idAt(int position) {
        int index = positions.scanAt(position);
        Scan scan = scans.get(index);
        return scan.firstId() + firstRow(scan) + position - positions.start(index);
    }
}
