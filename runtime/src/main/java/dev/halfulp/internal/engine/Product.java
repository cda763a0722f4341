package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Memory;
import java.util.Objects;

/** The sums of a matrix product, in their order's type. What is elementwise after it becomes its epilogue. */
public final class Product extends Value {
    /** The elements of a value, as matrices that lie at strides. The strides are those of a {@link Factors.Factor}. */
    public record Operand(
            Value source, long rowStride, long columnStride, long batchStride, int groupSize, long groupStride) {
        /** One whose matrices are all in one group. */
        public Operand(Value source, long rowStride, long columnStride, long batchStride) {
            this(source, rowStride, columnStride, batchStride, Integer.MAX_VALUE, 0);
        }

        static Operand of(Value matrix) {
            return matrix instanceof Transposed transposed
                    ? new Operand(transposed.source, 1, transposed.before.columns(), 0)
                    : new Operand(matrix, matrix.shape.columns(), 1, 0);
        }

        private void requireRoom(long batches, long rows, long columns) {
            if ((rowStride != 1 && columnStride != 1) || (rowStride | columnStride | batchStride | groupStride) < 0) {
                throw new IllegalArgumentException("no stride may be negative, and one within a matrix must be 1");
            } else if (batches > 0 && rows > 0 && columns > 0) {
                long across = Math.addExact(
                        Math.multiplyExact(rows - 1, rowStride), Math.multiplyExact(columns - 1, columnStride));
                long lastMatrix = Math.addExact(
                        Math.multiplyExact(Math.min(batches, groupSize) - 1, batchStride),
                        Math.multiplyExact((batches - 1) / groupSize, groupStride));
                Objects.checkIndex(Math.addExact(lastMatrix, across), source.shape.length());
            }
        }
    }

    final Contraction.Order order;
    final Operand left;
    final Operand right;
    final int batches;
    final int rows;
    final int depth;

    /** A batch of products of {@code rows x depth} by {@code depth x columns}, whose results lie one under the other. */
    public Product(
            Contraction.Order order, Operand left, Operand right, int batches, int rows, int depth, int columns) {
        super(
                order.sumType(Operation.common(left.source.type, right.source.type)),
                Shape.matrix(
                        Shape.commonEngine(left.source.shape, right.source.shape), (long) batches * rows, columns));
        left.requireRoom(batches, rows, depth);
        right.requireRoom(batches, depth, columns);
        this.order = order;
        this.left = left;
        this.right = right;
        this.batches = batches;
        this.rows = rows;
        this.depth = depth;
    }

    public static Product of(Contraction.Order order, Value left, Value right) {
        Shape a = Shape.of(left);
        Shape b = Shape.of(right);
        if (!a.isMatrix() || !b.isMatrix() || a.columns() != b.rows()) {
            throw new IllegalArgumentException("cannot multiply " + a + " by " + b + ": "
                    + (a.isMatrix() && b.isMatrix()
                            ? "the first must have as many columns as the second has rows"
                            : "both must be matrices"));
        }
        return new Product(
                order, Operand.of(left), Operand.of(right), 1, (int) a.rows(), (int) a.columns(), (int) b.columns());
    }

    /** What the back end is given, once the operands' buffers are held. */
    Factors factors(Storage ofLeft, Memory leftMemory, Storage ofRight, Memory rightMemory) {
        return new Factors(
                new Factors.Factor(
                        leftMemory,
                        ofLeft.offset,
                        left.rowStride,
                        left.columnStride,
                        left.batchStride,
                        left.groupSize,
                        left.groupStride),
                new Factors.Factor(
                        rightMemory,
                        ofRight.offset,
                        right.columnStride,
                        right.rowStride,
                        right.batchStride,
                        right.groupSize,
                        right.groupStride),
                batches,
                rows,
                depth,
                (int) shape.columns());
    }
}
