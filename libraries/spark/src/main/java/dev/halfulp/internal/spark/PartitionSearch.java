package dev.halfulp.internal.spark;

import dev.halfulp.DType;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.internal.scoring.StreamedSearch;
import dev.halfulp.scoring.Metric;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The candidates of a top-k join from one partition of the base: the best k for each query. The rows are searched a block at a time,
 * sorted by id, so that ties go to the lowest id.
 */
public final class PartitionSearch implements Iterator<InternalRow> {
    /** A limit for a block on the heap, and again on the device. */
    private static final long BLOCK_BYTES = 32 << 20;

    /** The most hits that are held at a time, unless k is larger. If the queries have more, those of each block are given out. */
    private static final int MAX_HITS = 1 << 18;

    private record Join(VectorTable queries, VectorTable base, int dimension, int k, Metric metric)
            implements Serializable {}

    private final Join join;
    private final List<InternalRow> queries;
    private final Iterator<UnsafeRow> source;
    private final RowFormat format;
    private final Comparator<Object> order;

    /** The block of rows on the device, or null, and their ids. */
    private Segment block;

    private List<Object> ids;

    /** The queries that the block has been searched for. */
    private int searched;

    private Iterator<InternalRow> candidates = List.<InternalRow>of().iterator();

    private PartitionSearch(Join join, InternalRow[] queries, Iterator<UnsafeRow> source) {
        this.join = join;
        this.queries = Arrays.asList(queries);
        this.source = source;
        format = new RowFormat(
                Math.max(join.dimension, 1),
                join.base.storage(),
                join.metric == Metric.COSINE,
                join.metric == Metric.L2);
        order = TypeUtils.getInterpretedOrdering(join.base.idType());
        TaskResources.atEnd(this::dropBlock);
    }

    /** A table of {@code position}, which tells queries with equal ids apart, {@code query}, {@code id} and {@code score}. */
    public static Dataset<Row> candidates(Dataset<?> queries, Dataset<?> base, int k, Metric metric, DType storage) {
        VectorTable asked = VectorTable.of(queries, "query", DType.F32);
        VectorTable rows = VectorTable.of(base, "base row", storage);
        if (!RowOrdering.isOrderable(rows.idType())) {
            throw new IllegalArgumentException(
                    "ties go to the lowest id, but ids of type " + rows.idType().simpleString() + " have no order");
        }
        InternalRow[] collected = Arrays.stream(
                        queries.queryExecution().executedPlan().executeCollect())
                .filter(query -> !asked.vectors().isNull(query))
                .toArray(InternalRow[]::new);
        int dimension = collected.length == 0 ? 0 : asked.vectors().length(collected[0]);
        for (InternalRow query : collected) {
            if (asked.pack(List.of(query), dimension).length == 0) {
                throw asked.fault(query, "has no values");
            }
        }
        var join = new Join(asked, rows, dimension, k, metric);
        Broadcast<InternalRow[]> broadcast = JavaSparkContext.fromSparkContext(
                        base.sparkSession().sparkContext())
                .broadcast(collected);
        StructType schema = new StructType()
                .add("position", DataTypes.IntegerType, false)
                .add("query", asked.idType())
                .add("id", rows.idType(), false)
                .add("score", DataTypes.FloatType, false);
        return Partitions.map(
                collected.length == 0 ? base.limit(0) : base,
                schema,
                partition -> new PartitionSearch(join, broadcast.value(), partition));
    }

    @Override
    public boolean hasNext() {
        while (!candidates.hasNext()) {
            if ((block == null || searched == queries.size()) && !loadBlock()) {
                return false;
            }
            candidates = searchSome();
        }
        return true;
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return candidates.next();
    }

    /** Replaces the block with the next one, if there is any. */
    private boolean loadBlock() {
        dropBlock();
        var rows = new ArrayList<UnsafeRow>();
        for (long bytes = 0; bytes < BLOCK_BYTES && source.hasNext(); ) {
            UnsafeRow row = source.next();
            if (row.isNullAt(0)) {
                throw new IllegalArgumentException("a base row has a null id");
            } else if (!join.base.vectors().isNull(row)) {
                rows.add(row.copy());
                bytes += Math.max(row.getSizeInBytes(), (long) format.stride() * Float.BYTES);
            }
        }
        if (!rows.isEmpty()) {
            rows.sort(Comparator.comparing(join.base::id, order));
            // An id would otherwise keep its whole row.
            ids = rows.stream()
                    .map(row -> InternalRow.copyValue(join.base.id(row)))
                    .toList();
            block = Segment.of(TaskResources.device(), format, 0, join.base.pack(rows, join.dimension));
        }
        return block != null;
    }

    /** Searches the block for as many queries as may be, and if those are all, the other blocks too. */
    private Iterator<InternalRow> searchSome() {
        int first = searched;
        int count = Math.min(Math.ceilDiv(MAX_HITS, join.k), queries.size() - first);
        var search = new StreamedSearch<>(
                format, join.queries.pack(queries.subList(first, first + count), join.dimension), join.k, order);
        do {
            TaskContext.get().killTaskIfInterrupted();
            search.take(block, ids);
        } while (count == queries.size() && join.k <= MAX_HITS && loadBlock());
        searched = first + count;
        return IntStream.range(0, count)
                .boxed()
                .<InternalRow>flatMap(query -> IntStream.range(0, search.count(query))
                        .mapToObj(rank -> new GenericInternalRow(new Object[] {
                            first + query,
                            join.queries.id(queries.get(first + query)),
                            search.id(query, rank),
                            search.score(query, rank)
                        })))
                .iterator();
    }

    private void dropBlock() {
        if (block != null) {
            block.close();
        }
        block = null;
        searched = 0;
    }
}
