package dev.halfulp.internal.gpu.search;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.product.Fragments;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.MatrixUnit;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.spi.Codes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Bounds the scores of coded rows. A work-group takes a panel of {@link Codes} and a tile of queries. Each thread has four rows and
 * some of the queries, and a slice of the panel's lines. Integer sums are exact, so the slices may be added in any order.
 *
 * <p>It stores every upper bound. Of the lower bounds it keeps only the largest in each of some buckets, to which the rows are dealt
 * in turn. The k-th largest of those is a score that k different rows reach. Both kinds are stored as {@link #level}s.
 *
 * <p>Its pointers are the codes, what {@link QueryCodeSchedule} stored, a bit for each row that is set if it is chosen, the upper
 * bounds, and the buckets, which start as zeros. {@link Word} names its words.
 *
 * @param perThread the queries of a thread
 * @param slices a power of two, at most 16
 */
public record BoundSchedule(int perThread, int slices) {
    /** Beyond this many queries, the full scan is faster on a device that must multiply bytes one by one. */
    static final int MOST_WITHOUT_BYTE_DOTS = 16;

    /** The rows of a thread, and the threads that cover a panel's line. */
    private static final int RUN = 4;

    private static final int RUNS = Codes.PANEL / RUN;

    /** The rows and the queries that a matrix unit multiplies at a time, and their words. */
    private static final int STRIP = 16;

    private static final int STEP = 8;

    /** The lines whose loads a thread has in flight, unless it waits for its multiplications anyway. */
    private static final int AT_ONCE = 4;

    /** The levels of an unknown upper bound, of an unknown lower bound, and of a row that is not chosen. */
    private static final int HIGHEST = Integer.MAX_VALUE;

    private static final int LOWEST = 0;
    private static final int EXCLUDED = -1;

    private static final Region CODES = Region.global(0, Type.I32);
    private static final Region QUERIES = Region.global(1, Type.I32);

    private enum Word {
        STRIDE,
        QUERIES,
        /** The offset of the queries that were coded for these rows' centre. */
        QUERIES_AT,
        /** The first row of the launch. It starts a panel, and is the first bit of the mask. */
        FIRST_ROW,
        /** Rows from here on have no codes, and so no bounds. */
        CODED_ROWS,
        /** Rows from here on are not chosen. */
        END_ROW,
        /** Whether the mask of chosen rows applies. */
        MASKED,
        /** The distance between the upper bounds of two queries. The next word is the offset of the first bound. */
        PITCH,
        OFFSET,
        /** The position of the first row in the whole search. */
        POSITION,
        /** The number of buckets for each query, which is a power of two. */
        BUCKETS;

        @SuppressWarnings("EnumOrdinal") // They are declared in the order of the launch.
        Node in(ProgramBuilder code) {
            return code.word(ordinal(), Type.I32);
        }
    }

    /**
     * The schedule for a number of queries. A few are bound by memory, and so get many slices, to have many loads in
     * flight.
     */
    public static BoundSchedule of(int queries) {
        if (queries <= RUN) {
            return new BoundSchedule(queries == 1 ? 1 : RUN, 16);
        }
        return new BoundSchedule(8, queries <= 16 ? 8 : queries <= 32 ? 4 : 2);
    }

    private int tile() {
        return WorkGroups.SIZE / RUNS / slices * perThread;
    }

    /** Whether there are enough queries to fill the matrix instructions of a device that has them. */
    boolean isForMatrixUnits() {
        return tile() >= STRIP;
    }

    /** The queries, rounded up to whole tiles. */
    int places(int queries) {
        return Math.ceilDiv(queries, tile()) * tile();
    }

    int groups(int rows, int queries) {
        return rows / Codes.PANEL * Math.ceilDiv(queries, tile());
    }

    /** Maps a bound, which is never NaN, to a non-negative integer that does not fall as the bound rises. */
    private static Node level(Node bound) {
        return OrderKeys.key(bound, true).shiftRight(1).add(1 << 30);
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 5, Word.values().length);
        Node thread = code.query(Statement.Builtin.THREAD);
        Node group = code.query(Statement.Builtin.GROUP);
        Node queries = Word.QUERIES.in(code);
        Node tiles = code.ceilDiv(queries, tile());
        // Groups that run together share their panel, which then comes from the cache.
        Node panel = code.compute(group.div(tiles));
        Node firstQuery = code.compute(group.sub(panel.mul(tiles)).mul(tile()));
        Node lines = code.compute(Word.STRIDE.in(code).shiftRight(2));
        Node column = code.compute(thread.and(RUNS - 1).mul(RUN));
        Node position = code.compute(panel.mul(Codes.PANEL).add(column));
        Node panelRow = Word.FIRST_ROW.in(code).add(panel.mul(Codes.PANEL));
        Node codedRow = panelRow.apply(Op.MIN, Word.CODED_ROWS.in(code).sub(Codes.PANEL));
        Node termsAt = code.compute(codedRow.mul(lines.add(Codes.TERMS)).add(column));

        Node places = code.compute(tiles.mul(tile()));
        Region sums = isForMatrixUnits() && dialect.matrices() != MatrixUnit.NONE
                ? multiplyInWaves(code, lines, termsAt.sub(column), firstQuery, places)
                : multiply(code, lines, termsAt, firstQuery, places);

        Variable inTile = code.variable(thread.shiftRight(Integer.numberOfTrailingZeros(RUNS)));
        Node end = code.compute(queries.sub(firstQuery).apply(Op.MIN, integer(tile())));
        code.rolledLoop(inTile, end, integer(WorkGroups.SIZE / RUNS), () -> {
            Node at = code.compute(inTile.mul(Codes.PANEL).add(column));
            List<List<Variable>> ofSlices = IntStream.range(0, slices)
                    .mapToObj(slice -> code.load(sums, at.add(slice * tile() * Codes.PANEL), RUN))
                    .toList();
            List<Node> products = code.compute(IntStream.range(0, RUN)
                    .mapToObj(row -> ofSlices.stream()
                            .<Node>map(slice -> slice.get(row))
                            .reduce(Node::add)
                            .orElseThrow())
                    .toList());
            bound(code, code.compute(firstQuery.add(inTile)), position, termsAt, products);
        });
        return code.build("halfulp_bound");
    }

    /** Leaves each slice's integer dot products in shared memory: query after query, with a sum for each row of the panel. */
    private Region multiply(ProgramBuilder code, Node lines, Node termsAt, Node firstQuery, Node places) {
        Node thread = code.query(Statement.Builtin.THREAD);
        int teams = tile() / perThread;
        Node team = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(RUNS)));
        Node slice = code.compute(team.shiftRight(Integer.numberOfTrailingZeros(teams)));
        Variable ofRows = code.variable(termsAt.add(slice.add(Codes.TERMS).mul(Codes.PANEL)));
        Variable ofQueries = code.variable(Word.QUERIES_AT
                .in(code)
                .add(slice.add(QueryCodeSchedule.HEADER).mul(places))
                .add(firstQuery)
                .add(team.and(teams - 1).mul(perThread)));
        List<Variable> sums = code.zeros(Type.I32, perThread * RUN);
        Variable line = code.variable(integer(0));
        code.unrolledLoop(line, lines, slices, code.dialect.byteDots() || perThread == 1 ? AT_ONCE : 1, steps -> {
            var rows = new ArrayList<List<Variable>>();
            var queries = new ArrayList<List<Variable>>();
            for (int step = 0; step < steps; step++) {
                rows.add(code.load(CODES, ofRows.add(step * slices * Codes.PANEL), RUN));
                queries.add(code.load(QUERIES, ofQueries, perThread));
                code.set(ofQueries, ofQueries.add(places.mul(slices)));
            }
            code.set(ofRows, ofRows.add(steps * slices * Codes.PANEL));
            for (int step = 0; step < steps; step++) {
                rows.get(step).forEach(word -> code.set(word, word.xor(integer(Codes.BIASES))));
                for (int k = 0; k < sums.size(); k++) {
                    code.addByteProducts(
                            sums.get(k),
                            rows.get(step).get(k % RUN),
                            queries.get(step).get(k / RUN));
                }
            }
        });
        Region shared = code.region(Region.Space.SHARED, Type.I32, WorkGroups.SIZE * sums.size());
        Node first = code.compute(
                team.mul(perThread * Codes.PANEL).add(thread.and(RUNS - 1).mul(RUN)));
        for (int query = 0; query < perThread; query++) {
            code.store(shared, first.add(query * Codes.PANEL), sums.subList(query * RUN, (query + 1) * RUN));
        }
        code.barrier();
        return shared;
    }

    /**
     * Computes the sums of {@link #multiply} with matrix instructions. A wave takes all the rows for one strip of the
     * queries and one slice of the steps.
     */
    private Region multiplyInWaves(ProgramBuilder code, Node lines, Node panelAt, Node firstQuery, Node places) {
        Node thread = code.query(Statement.Builtin.THREAD);
        var fragments = new Fragments(code, code.dialect.matrices(), thread);
        int lanes = Fragments.lanes(code.dialect.matrices());
        int strips = tile() / STRIP;
        Region shared = code.region(Region.Space.SHARED, Type.I32, slices * tile() * Codes.PANEL);
        Node ofRows = code.compute(panelAt.add(Codes.TERMS * Codes.PANEL));
        Variable task = code.variable(thread.shiftRight(Integer.numberOfTrailingZeros(lanes)));
        code.rolledLoop(task, integer(slices * strips), integer(WorkGroups.SIZE / lanes), () -> {
            Node ofQueries = code.compute(Word.QUERIES_AT
                    .in(code)
                    .add(places.mul(QueryCodeSchedule.HEADER))
                    .add(firstQuery)
                    .add(task.and(strips - 1).mul(STRIP)));
            List<List<Variable>> sums = IntStream.range(0, Codes.PANEL / STRIP)
                    .mapToObj(_ -> code.zeros(Type.I32, fragments.rows() * fragments.columns()))
                    .toList();
            Variable line = code.variable(
                    task.shiftRight(Integer.numberOfTrailingZeros(strips)).mul(STEP));
            code.loop(line, lines, integer(slices * STEP), () -> {
                List<Variable> queries = fragments.loadAcross(QUERIES, ofQueries.add(line.mul(places)), places, true);
                for (int strip = 0; strip < sums.size(); strip++) {
                    Node at = ofRows.add(line.mul(Codes.PANEL)).add(strip * STRIP);
                    List<Variable> rows = fragments.loadAcross(CODES, at, integer(Codes.PANEL), false);
                    rows.forEach(word -> code.set(word, word.xor(integer(Codes.BIASES))));
                    fragments.multiply(sums.get(strip), queries, rows);
                }
            });
            Node first = code.compute(
                    task.mul(STRIP).add(fragments.row).mul(Codes.PANEL).add(fragments.column));
            for (int strip = 0; strip < sums.size(); strip++) {
                for (int row = 0; row < fragments.rows(); row++) {
                    code.store(
                            shared,
                            first.add(row * Codes.PANEL + strip * STRIP),
                            sums.get(strip).subList(row * fragments.columns(), (row + 1) * fragments.columns()));
                }
            }
        });
        code.barrier();
        return shared;
    }

    /** Stores the bounds of a query on four rows, from a position among those of this launch on. */
    private static void bound(ProgramBuilder code, Node query, Node position, Node termsAt, List<Node> products) {
        List<Node> weights = floats(
                code,
                QUERIES,
                Word.QUERIES_AT.in(code).add(query.mul(QueryCodeSchedule.HEADER)),
                QueryCodeSchedule.HEADER);
        List<List<Node>> terms = IntStream.range(0, Codes.TERMS)
                .mapToObj(term -> floats(code, CODES, termsAt.add(term * Codes.PANEL), RUN))
                .toList();
        Node firstRow = code.compute(Word.FIRST_ROW.in(code).add(position));
        Node coded = code.compute(firstRow.isLess(Word.CODED_ROWS.in(code)));
        Node endRow = Word.END_ROW.in(code);
        Variable bits = code.variable(integer(-1));
        code.when(
                Word.MASKED.in(code).isGreater(0),
                () -> code.set(
                        bits,
                        code.load(Region.global(2, Type.I32), position.shiftRight(5), 1)
                                .getFirst()
                                .apply(Op.SHIFT_RIGHT_UNSIGNED, position.and(Integer.SIZE - 1))));
        var uppers = new ArrayList<Node>();
        Node lower = integer(LOWEST);
        for (int row = 0; row < RUN; row++) {
            var values = new ArrayList<Node>();
            for (List<Node> term : terms) {
                values.add(term.get(row));
            }
            values.set(
                    Codes.STEP,
                    code.compute(values.get(Codes.STEP).mul(products.get(row).convert(Type.F32))));
            Node chosen = code.compute(
                    firstRow.add(row).isLess(endRow).and(bits.and(1 << row).isGreater(0)));
            Node above = level(weighted(values, weights));
            Node below = level(weighted(values, weights.subList(CodedQuery.WEIGHTS, weights.size())));
            uppers.add(code.compute(chosen.select(coded.select(above, integer(HIGHEST)), integer(EXCLUDED))));
            lower = code.compute(chosen.and(coded).select(lower.max(below), lower));
        }
        code.store(
                Region.global(3, Type.I32),
                query.mul(Word.PITCH.in(code)).add(Word.OFFSET.in(code)).add(position),
                uppers);
        Node buckets = Word.BUCKETS.in(code);
        Node bucket = Word.POSITION.in(code).add(position).shiftRight(2).and(buckets.sub(1));
        code.atomic(Op.MAX, Region.global(4, Type.I32), query.mul(buckets).add(bucket), lower);
    }

    private static Node weighted(List<Node> terms, List<Node> weights) {
        Node sum = weights.get(CodedQuery.CONSTANT);
        for (int term = 0; term < Codes.TERMS; term++) {
            sum = weights.get(term).fma(terms.get(term), sum);
        }
        return sum;
    }

    private static List<Node> floats(ProgramBuilder code, Region words, Node index, int count) {
        return code.compute(code.load(words, index, count).stream()
                .map(word -> word.bitcast(Type.F32))
                .toList());
    }
}
