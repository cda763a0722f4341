package dev.halfulp.internal.spark;

import dev.halfulp.DType;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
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
 * The candidates of a top-k join from one partition of the base: the best k of each block of rows for each query. A block is
 * sorted by id before it is indexed, so that the index's rule for ties, the lowest position, gives the lowest id.
 */
public final class PartitionSearch implements Iterator<InternalRow> {
    /** A limit for a block on the heap, and again on the device. */
    private static final long BLOCK_BYTES = 32 << 20;

    /** The most floats that are packed at a time. */
    private static final int PIECE = 1 << 20;

    /** The most hits that are held at a time, unless k is larger. */
    private static final int MAX_HITS = 1 << 16;

    /** An index rounds the length of its rows up to a multiple of this. */
    private static final int ROW_ALIGNMENT = 64;

    private record Join(VectorTable queries, VectorTable base, int dimension, int k, Metric metric)
            implements Serializable {}

    private final Join join;
    private final List<InternalRow> queries;
    private final Iterator<UnsafeRow> source;
    private final List<UnsafeRow> block = new ArrayList<>();
    private VectorIndex index;

    /** The queries that the block has been searched for. */
    private int searched;

    private Iterator<InternalRow> candidates = List.<InternalRow>of().iterator();

    private PartitionSearch(Join join, InternalRow[] queries, Iterator<UnsafeRow> source) {
        this.join = join;
        this.queries = Arrays.asList(queries);
        this.source = source;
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
            if ((index == null || searched == queries.size()) && !indexBlock()) {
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
    private boolean indexBlock() {
        dropBlock();
        long deviceBytes = Math.ceilDiv(join.dimension, ROW_ALIGNMENT) * (long) ROW_ALIGNMENT * Float.BYTES;
        for (long bytes = 0; bytes < BLOCK_BYTES && source.hasNext(); ) {
            UnsafeRow row = source.next();
            if (row.isNullAt(0)) {
                throw new IllegalArgumentException("a base row has a null id");
            } else if (!join.base.vectors().isNull(row)) {
                block.add(row.copy());
                bytes += Math.max(row.getSizeInBytes(), deviceBytes);
            }
        }
        if (block.isEmpty()) {
            return false;
        }
        block.sort(Comparator.comparing(join.base::id, TypeUtils.getInterpretedOrdering(join.base.idType())));
        index = VectorIndex.create(TaskResources.device(), join.dimension, join.base.storage(), join.metric);
        for (int first = 0; first < block.size(); first += rowsInPiece()) {
            index.add(join.base.pack(
                    block.subList(first, Math.min(first + rowsInPiece(), block.size())), join.dimension));
        }
        return true;
    }

    private int rowsInPiece() {
        return Math.ceilDiv(PIECE, join.dimension);
    }

    private Iterator<InternalRow> searchSome() {
        TaskContext.get().killTaskIfInterrupted();
        int k = Math.min(join.k, block.size());
        int count = Math.min(Math.min(rowsInPiece(), Math.ceilDiv(MAX_HITS, k)), queries.size() - searched);
        Hits hits = index.search(join.queries.pack(queries.subList(searched, searched + count), join.dimension), k);
        var found = new ArrayList<InternalRow>();
        for (int query = 0; query < count; query++, searched++) {
            Object queryId = join.queries.id(queries.get(searched));
            for (int rank = 0; rank < hits.count(query); rank++) {
                Object id = join.base.id(block.get((int) hits.id(query, rank)));
                found.add(new GenericInternalRow(new Object[] {searched, queryId, id, hits.score(query, rank)}));
            }
        }
        return found.iterator();
    }

    private void dropBlock() {
        if (index != null) {
            index.close();
        }
        index = null;
        block.clear();
        searched = 0;
    }
}
