package dev.halfulp.internal.conformance;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The matrix product, against plain loops in the contract's order. */
final class ProductCases {
    private ProductCases() {}

    /** A product, and how its factors are stored. An offset makes them slices that are not aligned. */
    private record Size(int rows, int depth, int columns, boolean leftTransposed, boolean rightTransposed, int offset) {
        @Override
        public String toString() {
            return rows + " x " + depth + (leftTransposed ? " transposed" : "") + " by " + depth + " x " + columns
                    + (rightTransposed ? " transposed" : "") + (offset > 0 ? ", sliced," : "");
        }
    }

    static List<Case> all(Scale scale) {
        var sizes =
                new ArrayList<>(List.of(new Size(20, 260, 24, false, false, 0), new Size(3, 555, 21, false, true, 1)));
        if (scale != Scale.TINY) {
            sizes.addAll(List.of(
                    new Size(67, 531, 13, true, true, 1),
                    new Size(1, 2600, 40, false, false, 0),
                    new Size(12, 36, 72, true, true, 0),
                    new Size(9, 1, 131, false, false, 0),
                    new Size(70, 772, 5, false, true, 0),
                    new Size(6100, 18, 12, false, false, 0),
                    new Size(1, 1, 1, false, false, 0)));
        }
        if (scale == Scale.NORMAL) {
            sizes.addAll(List.of(new Size(2100, 272, 1000, false, false, 0), new Size(1301, 37, 1667, true, true, 3)));
        }
        var cases = new ArrayList<Case>();
        for (DType dtype : DType.values()) {
            for (Size size : dtype == DType.F32 ? sizes : sizes.subList(0, Math.min(4, sizes.size()))) {
                cases.add(new Case(
                        "product of " + size + " in " + dtype,
                        buffers -> check(buffers, dtype, size),
                        sizes.indexOf(size) < (dtype == DType.F32 ? 3 : 1)));
            }
        }
        cases.add(new Case("epilogues of products", ProductCases::epilogues, false));
        cases.add(new Case("batches of products", ProductCases::batches, false));
        cases.add(new Case("small products and transposes", ProductCases::examples, false));
        return cases;
    }

    private static void check(Buffers buffers, DType dtype, Size size) {
        double[] a = sample(dtype, size.rows() * size.depth(), 1);
        double[] b = sample(dtype, size.depth() * size.columns(), 2);
        Matrix left = stored(buffers, dtype, a, size.rows(), size.leftTransposed(), size.offset());
        Matrix right = stored(buffers, dtype, b, size.depth(), size.rightTransposed(), size.offset());
        Buffer result = buffers.zeros(dtype, (long) size.rows() * size.columns());
        result.assign(left.matmul(right));
        double[] expected = product(dtype, a, b, size.depth());
        Expect.same(expected, result, "the product");
        if (!size.leftTransposed()) {
            Buffer first = result.slice(0, size.columns());
            first.assign(left.buffer()
                    .slice(0, size.depth())
                    .asMatrix(1, size.depth())
                    .matmul(right));
            Expect.same(Arrays.copyOf(expected, size.columns()), first, "the product of its first row alone");
        }
    }

    /** Of both signs and several sizes, so that every order of addition gives its own sum. */
    private static double[] sample(DType dtype, int length, long seed) {
        Type type = Internals.type(dtype);
        var random = new SplittableRandom(seed);
        return DoubleStream.generate(
                        () -> type.decode(type.encode(Math.scalb(random.nextDouble(-1, 1), random.nextInt(4)))))
                .limit(length)
                .toArray();
    }

    private static Matrix stored(
            Buffers buffers, DType dtype, double[] values, int rows, boolean transposed, int offset) {
        int columns = values.length / rows;
        // What lies around a slice must not reach a sum, not even times zero.
        var all = new double[offset + values.length + offset];
        Arrays.fill(all, Double.NaN);
        for (int i = 0; i < values.length; i++) {
            all[offset + (transposed ? i % columns * rows + i / columns : i)] = values[i];
        }
        Buffer buffer = buffers.of(dtype, all).slice(offset, values.length);
        return transposed ? buffer.asMatrix(columns, rows).transpose() : buffer.asMatrix(rows, columns);
    }

    private static double[] product(DType dtype, double[] a, double[] b, int depth) {
        int columns = b.length / depth;
        var result = new double[a.length / depth * columns];
        var chains = new double[columns];
        for (int row = 0; row < a.length / depth; row++) {
            for (int k = 0; k < depth; k++) {
                double x = a[row * depth + k];
                for (int j = 0; j < columns; j++) {
                    chains[j] = fma(dtype, x, b[k * columns + j], k % 256 == 0 ? 0 : chains[j]);
                }
                for (int j = 0; (k % 256 == 255 || k == depth - 1) && j < columns; j++) {
                    result[row * columns + j] = fma(dtype, chains[j], 1, result[row * columns + j]);
                }
            }
        }
        return result;
    }

    private static double fma(DType dtype, double a, double b, double c) {
        return dtype == DType.F64 ? Math.fma(a, b, c) : Math.fma((float) a, (float) b, (float) c);
    }

    /** Each is compared with the same work on the stored product. */
    private static void epilogues(Buffers buffers) {
        for (int rows : new int[] {2, 18}) {
            DType dtype = rows == 2 ? DType.F16 : DType.F32;
            Matrix a = buffers.of(dtype, sample(dtype, rows * 24, 3)).asMatrix(rows, 24);
            Matrix b = buffers.of(dtype, sample(dtype, 24 * 24, 4)).asMatrix(24, 24);
            Expr bias = buffers.of(dtype, sample(dtype, 24, 5)).broadcast(Axis.PER_COLUMN);
            Expr scale = buffers.of(dtype, sample(dtype, rows, 6)).broadcast(Axis.PER_ROW);
            Buffer like = a.buffer();
            Matrix plain = buffers.computed(like, a.matmul(b)).asMatrix(rows, 24);
            List<UnaryOperator<Expr>> epilogues = List.of(
                    sums -> sums.add(bias).max(0),
                    sums -> sums.mul(scale).mul(0.01).exp().add(a),
                    sums -> sums.sub(sums.max(Axis.PER_ROW).broadcast(Axis.PER_ROW)),
                    sums -> sums.mul(0.125).matmul(b).sub(sums));
            for (UnaryOperator<Expr> epilogue : epilogues) {
                Expect.same(
                        buffers.evaluate(like, epilogue.apply(plain)),
                        buffers.evaluate(like, epilogue.apply(a.matmul(b))),
                        "epilogue " + epilogues.indexOf(epilogue) + " in " + dtype);
            }
            Expect.same(plain.sum(), a.matmul(b).sum(), "the sum of a product");
            long[] expected = buffers.evaluate(like, plain.add(a));
            a.assign(a.matmul(b).add(a));
            Expect.same(expected, Buffers.bitsOf(like), "a product stored over its factor");
        }
    }

    /** As the heads of attention are: columns of one matrix, times the transposes of columns of another. */
    private static void batches(Buffers buffers) {
        int heads = 3;
        int depth = 12;
        int width = heads * depth;
        for (int rows : new int[] {2, 10}) {
            double[] queries = sample(DType.F32, rows * width, 7);
            double[] keys = sample(DType.F32, 11 * width, 8);
            Buffer result = buffers.zeros(DType.F32, 11L * heads * rows);
            Term left = Moves.reshape(Internals.term(buffers.of(DType.F32, queries)), rows, heads, depth);
            Term right = Moves.reshape(Internals.term(buffers.of(DType.F32, keys)), 11, heads, depth);
            result.assign(Internals.expression(
                    buffers.device,
                    Products.multiply(Moves.transpose(left, 1, 0, 2), Moves.transpose(right, 1, 2, 0))));
            for (int head = 0; head < heads; head++) {
                int first = head * depth;
                double[] a = IntStream.range(0, rows * depth)
                        .mapToDouble(i -> queries[i / depth * width + first + i % depth])
                        .toArray();
                double[] b = IntStream.range(0, depth * 11)
                        .mapToDouble(i -> keys[i % 11 * width + first + i / 11])
                        .toArray();
                Expect.same(
                        product(DType.F32, a, b, depth), result.slice(11L * head * rows, rows * 11L), "batch " + head);
            }
        }
    }

    private static void examples(Buffers buffers) {
        Matrix a = buffers.of(DType.F32, 1, 2, 3, 4, 5, 6).asMatrix(2, 3);
        Buffer six = buffers.zeros(DType.F32, 6);
        Expect.same(new double[] {1, 4, 2, 5, 3, 6}, buffers.computed(six, a.transpose()), "a transpose");
        Expect.same(
                new double[] {1, 2, 3, 4, 5, 6},
                buffers.computed(six, a.transpose().transpose()),
                "that of a transpose");
        Expect.same(
                new double[] {5, 7, 9},
                buffers.computed(six.slice(0, 3), a.transpose().sum(Axis.PER_ROW)),
                "the sums of its rows");
        six.asMatrix(3, 2).transpose().assign(a.add(1));
        Expect.same(new double[] {2, 5, 3, 6, 4, 7}, six, "what is stored through a transpose");
        six.asMatrix(3, 2).transpose().assign(a.buffer().slice(0, 2).broadcast(Axis.PER_ROW));
        Expect.same(new double[] {1, 2, 1, 2, 1, 2}, six, "a broadcast that is stored so");
        Matrix square = buffers.of(DType.F32, 1, 2, 3, 4).asMatrix(2, 2);
        square.assign(square.transpose());
        Expect.same(new double[] {1, 3, 2, 4}, square.buffer(), "a transpose in place");
        square.assign(a.matmul(a.transpose()));
        Expect.same(new double[] {14, 32, 32, 77}, square.buffer(), "a matrix times its transpose");
        Buffer none = buffers.zeros(DType.F32, 0);
        square.assign(none.asMatrix(2, 0).matmul(none.asMatrix(0, 2)).add(1));
        Expect.same(new double[] {1, 1, 1, 1}, square.buffer(), "sums of no terms, plus one");
        none.assign(none.asMatrix(0, 2).matmul(a));
        Matrix odd = buffers.of(DType.F32, -0x1p-100, Double.POSITIVE_INFINITY).asMatrix(2, 1);
        square.assign(odd.matmul(buffers.of(DType.F32, 0x1p-100, 0).asMatrix(1, 2)));
        Expect.same(new double[] {0, 0, Double.POSITIVE_INFINITY, Double.NaN}, square.buffer(), "special values");
        Expect.refusal(IllegalArgumentException.class, "cannot multiply 2 x 3 by 2 x 2", () -> a.matmul(square));
        Expect.refusal(IllegalArgumentException.class, "2 x 3 by a vector of 6", () -> a.matmul(six));
        Expect.refusal(IllegalArgumentException.class, "types differ", () -> square.matmul(a.cast(DType.F64)));
    }
}
