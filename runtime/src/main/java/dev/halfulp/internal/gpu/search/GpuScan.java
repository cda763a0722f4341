package dev.halfulp.internal.gpu.search;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.search.Stretches.Piece;
import dev.halfulp.internal.gpu.search.Stretches.Stretch;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Scans in full. It ranks a stretch of rows at a time, has the best of each slab of it picked, and then the best of those lists and
 * of the stretches before. Only the last list is read.
 */
final class GpuScan {
    /**
     * This many ranks are quicker to download than to select from on the device. It is also the least for a work-group.
     */
    static final int FEW_RANKS = 4096;

    /** This many work-groups fill a large card. */
    private static final int ENOUGH_SLABS = 2048;

    private final GpuSearch search;
    private final GpuDevice device;
    private final List<Scan> scans;
    private final int queries;
    private final int wanted;
    private final Stretches positions;
    private final int longest;
    private final Memory ranks;

    /** The pointers of each scan's launches. */
    private final List<List<Memory>> operands;

    GpuScan(GpuSearch search, List<Scan> scans) {
        this.search = search;
        this.scans = scans;
        device = search.device;
        queries = search.best.size();
        wanted = search.wanted;
        positions = new Stretches(scans.stream().mapToInt(Scan::count).toArray());
        longest = Math.min(search.stretch, positions.total());
        ranks = search.allocate((long) longest * Integer.BYTES);
        operands = scans.stream()
                .map(scan -> List.of(
                        scan.rows(),
                        search.queries,
                        search.orUnused(scan.scales()),
                        search.orUnused(
                                scan.chosen() == null ? null : search.upload(MemorySegment.ofArray(scan.chosen()))),
                        ranks))
                .toList();
    }

    void run() {
        List<Stretch> stretches = positions.cut(longest);
        // A key takes the bytes of two ranks, so selecting half of the ranks on the device would save no transfer.
        if ((long) positions.total() * queries <= FEW_RANKS || wanted >= longest / 2) {
            for (Stretch stretch : stretches) {
                rank(stretch);
                fetchRanks(stretch);
            }
        } else {
            pick(stretches);
        }
    }

    private void rank(Stretch stretch) {
        var schedule = ScoreSchedule.of(scans.getFirst(), search.dialect);
        for (Piece piece : stretch.pieces()) {
            Scan scan = scans.get(piece.scan());
            device.launch(
                    schedule,
                    () -> schedule.program(search.dialect),
                    schedule.groups(piece.count(), queries),
                    operands.get(piece.scan()),
                    scan.stride(),
                    piece.first(),
                    piece.count(),
                    queries,
                    scan.chosen() == null ? 0 : 1,
                    stretch.count(),
                    piece.offset());
        }
    }

    private void fetchRanks(Stretch stretch) {
        var all = new int[stretch.count() * queries];
        device.readLater(ranks, MemorySegment.ofArray(all), () -> {
            for (int k = 0; k < all.length; k++) {
                search.best
                        .get(k / stretch.count())
                        .offer(new Selection.Hit(all[k], idAt(stretch.start() + k % stretch.count())));
            }
        });
    }

    /**
     * Selects the hits on the device. In each stretch a query gets one list for each slab, which follow the list of its
     * best so far from the earlier stretches.
     */
    private void pick(List<Stretch> stretches) {
        // With slabs of this size, a work-group of the first stage has as much to do as one of the second.
        long balanced = (long) Math.sqrt((double) longest * wanted);
        int slab = (int) Math.max(balanced, Math.max((long) longest * queries / ENOUGH_SLABS, FEW_RANKS));
        int[] keys = stretches.stream()
                .mapToInt(stretch -> (Math.ceilDiv(stretch.count(), slab) + (stretch.start() > 0 ? 1 : 0)) * wanted)
                .toArray();
        long room = (Math.ceilDiv(longest, slab) + 1L) * wanted * Long.BYTES;
        List<Memory> lists = List.of(search.allocate(room), search.allocate(room));
        int turn = 0;
        for (Stretch stretch : stretches) {
            rank(stretch);
            Memory own = lists.get(turn % 2);
            select(
                    SelectSchedule.RANKS,
                    List.of(ranks, own),
                    stretch.count(),
                    slab,
                    keys[turn],
                    turn > 0 ? wanted : 0,
                    stretch.start());
            if (keys.length > 1 || keys[0] > wanted) {
                int pitch = turn + 1 < keys.length ? keys[turn + 1] : wanted;
                select(SelectSchedule.KEYS, List.of(own, lists.get(1 - turn % 2)), keys[turn], keys[turn], pitch, 0, 0);
                turn++;
            }
        }
        search.offerLater(lists.get(turn % 2), wanted, this::idAt);
    }

    private void select(
            SelectSchedule schedule,
            List<Memory> pointers,
            int entries,
            int slab,
            int pitch,
            int offset,
            int position) {
        device.launch(
                schedule,
                () -> schedule.program(search.dialect),
                Math.ceilDiv(entries, slab) * queries,
                pointers,
                entries,
                slab,
                wanted,
                pitch,
                offset,
                position);
    }

    private long idAt(int position) {
        int index = positions.scanAt(position);
        Scan scan = scans.get(index);
        return scan.firstId() + scan.row(position - positions.start(index));
    }
}
