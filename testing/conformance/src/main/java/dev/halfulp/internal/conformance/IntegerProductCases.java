package dev.halfulp.internal.conformance;

import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.reference.ReferenceBackend;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Products of bytes and in fixed16, in every layout and with a right factor that is coded beforehand, against the reference. */
final class IntegerProductCases {
    private IntegerProductCases() {}

    /** A batch of products. A factor that is turned is stored transposed, and an offset misaligns both factors. */
    private record Size(
            int batches, int rows, int depth, int columns, boolean leftTurned, boolean rightTurned, int offset) {
        @Override
        public String toString() {
            return batches + " of " + rows + " x " + depth + " x " + columns;
        }
    }

    static List<Case> all(Scale scale) {
        var sizes = new ArrayList<>(List.of(new Size(1, 19, 296, 36, false, true, 0)));
        if (scale != Scale.TINY) {
            sizes.addAll(List.of(
                    new Size(2, 9, 531, 21, true, false, 1),
                    new Size(1, 1, 1, 1, false, true, 0),
                    new Size(1, 100, 40, 150, true, true, 0),
                    new Size(1, 2, 8500, 3, false, false, 0),
                    new Size(48, 20, 8, 70, false, true, 0),
                    new Size(96, 65, 8, 4, false, true, 0)));
        }
        if (scale == Scale.NORMAL) {
            sizes.addAll(
                    List.of(new Size(1, 500, 264, 70, false, false, 0), new Size(2, 1030, 8, 520, false, true, 0)));
        }
        var cases = new ArrayList<Case>();
        for (List<Type> types : List.of(
                List.of(Type.F32, Type.F32),
                List.of(Type.U8, Type.I8),
                List.of(Type.F16, Type.F16),
                List.of(Type.I8, Type.U8),
                List.of(Type.U8, Type.U8),
                List.of(Type.I8, Type.I8))) {
            Type left = types.getFirst();
            Type right = types.getLast();
            boolean common = left == Type.F32 || (left == Type.U8 && right == Type.I8);
            for (Size size : common ? sizes : sizes.subList(0, Math.min(2, sizes.size()))) {
                cases.add(new Case(
                        (left.isByte() ? "" : "fixed16 ") + "product of " + left + " and " + right + ", " + size,
                        buffers ->
                                check(Internals.engine(buffers.device).backend(), left, right, size, Integer.MAX_VALUE),
                        common && sizes.indexOf(size) == 0));
            }
        }
        // Some processors have a faster way for signed bytes up to 64, which 65 would saturate.
        for (int limit : new int[] {64, 65}) {
            cases.add(new Case(
                    "product of U8 and I8 up to " + limit,
                    buffers -> check(
                            Internals.engine(buffers.device).backend(), Type.U8, Type.I8, sizes.getFirst(), limit),
                    false));
        }
        return cases;
    }

    /** {@code limit} is the largest magnitude that the bytes of the right factor may have. */
    private static void check(Backend backend, Type left, Type right, Size size, int limit) {
        Contraction.Order order = left.isByte() ? Contraction.Order.BYTES : Contraction.Order.FIXED16;
        Routine store = Routine.of(order.sumType(left), sum -> left.isByte() ? sum : StoredValues.canonical(sum));
        var contraction = new Contraction(left, right, order, new Kernel(Kernel.Kind.MAP, store), 0);
        var random = new SplittableRandom(size.depth());
        MemorySegment a = sample(left, size, size.rows(), size.leftTurned(), random);
        MemorySegment b = sample(right, size, size.columns(), size.rightTurned(), random);
        for (long k = 0; right == Type.I8 && k < b.byteSize(); k++) {
            right.write(b, k, Math.clamp((byte) right.read(b, k), -limit, limit));
        }
        try (var reference = new ReferenceBackend()) {
            int[] expected = multiply(reference, contraction, size, a, b, false);
            same(expected, multiply(backend, contraction, size, a, b, false), "the product");
            same(expected, multiply(backend, contraction, size, a, b, true), "the product with a coded factor");
        }
    }

    private static void same(int[] expected, int[] actual, String what) {
        for (int k = 0; k < actual.length; k++) {
            if (expected[k] != actual[k]) {
                throw new AssertionError(
                        "%s has the bits %08x at %d, and not %08x".formatted(what, actual[k], k, expected[k]));
            }
        }
    }

    /** Runs a batch of products. With a coded factor, it runs only the first. */
    private static int[] multiply(
            Backend backend, Contraction contraction, Size size, MemorySegment a, MemorySegment b, boolean coded) {
        Multiplier multiplier = backend.compile(contraction);
        int batches = coded ? 1 : size.batches();
        var sums = new int[batches * size.rows() * size.columns()];
        try (Memory left = backend.allocate(a.byteSize());
                Memory right = backend.allocate(b.byteSize());
                Memory codes = backend.allocate(multiplier.codedBytes(size.depth(), size.columns()));
                Memory result = backend.allocate((long) sums.length * Integer.BYTES)) {
            left.write(0, a);
            right.write(0, b);
            Factors.Factor columns = factor(right, size, size.columns(), size.rightTurned());
            if (coded) {
                multiplier.code(columns, size.depth(), size.columns(), codes);
                right.clear(b.byteSize());
                columns = Factors.Factor.coded(codes);
            }
            Factors.Factor rows = factor(left, size, size.rows(), size.leftTurned());
            Memory[] arrays = {null, result};
            multiplier.run(
                    new Factors(rows, columns, batches, size.rows(), size.depth(), size.columns()),
                    new Arguments(sums.length, arrays, new long[2], new long[0], size.columns(), new Layout[2], null));
            result.read(0, MemorySegment.ofArray(sums));
            return sums;
        } finally {
            multiplier.release();
        }
    }

    private static Factors.Factor factor(Memory memory, Size size, int lines, boolean turned) {
        return new Factors.Factor(
                memory, size.offset(), turned ? 1 : size.depth(), turned ? lines : 1, (long) lines * size.depth());
    }

    /** What lies around the matrices is NaN, or -1. */
    private static MemorySegment sample(Type type, Size size, int lines, boolean turned, SplittableRandom random) {
        var memory = MemorySegment.ofArray(
                new byte[(size.batches() * lines * size.depth() + 2 * size.offset()) * type.bytes()]);
        memory.fill((byte) -1);
        Factors.Factor factor = factor(null, size, lines, turned);
        for (int line = 0; line < size.batches() * lines; line++) {
            double[] values = type.isByte() ? bytes(size.depth(), line, random) : floats(size.depth(), line, random);
            for (int k = 0; k < values.length; k++) {
                type.write(
                        memory, factor.position(line / lines, line % lines, k) * type.bytes(), type.encode(values[k]));
            }
        }
        return memory;
    }

    /** Some lines have only the largest magnitudes of either kind of byte, which saturate a sum of two products in 16 bits. */
    private static double[] bytes(int depth, int line, SplittableRandom random) {
        return random.ints(depth, 0, 256)
                .mapToDouble(any -> line % 4 == 0 ? 255 : line % 4 == 1 ? 128 : any)
                .toArray();
    }

    /** Most lines are ordinary, with lengths on both sides of a step of the exponent. */
    private static double[] floats(int depth, int line, SplittableRandom random) {
        double size = Math.pow(2, random.nextDouble(-3, 3));
        double[] values = random.doubles(depth, -size, size).toArray();
        int any = random.nextInt(depth);
        for (int k = 0; k < depth; k++) {
            values[k] = switch (line % 20) {
                // The longest codes, whose sum comes closest to overflow.
                case 1 -> 1000;
                case 3 -> k < Contraction.BLOCK ? 0 : values[k];
                // Under a negative exponent the others underflow, and each must still add 1 to S.
                case 5 -> k % Contraction.BLOCK == 0 ? 1000 * 0x1p60 : 0x1p-120;
                case 7 -> values[k] * 0x1p-135;
                case 9 -> k == any ? 1000 * size : values[k];
                case 11 -> k == any ? Double.NEGATIVE_INFINITY : values[k];
                case 13 -> values[k] * 0x1p124;
                case 15 -> k == any ? Double.NaN : values[k];
                // Ties.
                case 17 -> k % Contraction.BLOCK == 0 ? 20_000 : k % 7 - 2.5;
                default -> values[k];
            };
        }
        return values;
    }
}
