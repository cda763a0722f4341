package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Each operation against plain Java, and the ways in which compilers bend IEEE 754. */
final class ArithmeticCases {
    private interface Loop {
        double apply(double a, double b, double c);
    }

    private interface Fused {
        Expr apply(Expr a, Expr b, Expr c);
    }

    private ArithmeticCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (DType dtype : DType.values()) {
            Type type = Internals.type(dtype);
            Loop fma = (a, b, c) -> dtype == DType.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c);
            Loop twice = (a, b, c) -> type.decode(type.encode(a * b)) + c;
            cases.addAll(List.of(
                    operation("add", dtype, scale, (a, b, _) -> a.add(b), (a, b, _) -> a + b),
                    operation("sub", dtype, scale, (a, b, _) -> a.sub(b), (a, b, _) -> a - b),
                    operation("mul", dtype, scale, (a, b, _) -> a.mul(b), (a, b, _) -> a * b),
                    operation("div", dtype, scale, (a, b, _) -> a.div(b), (a, b, _) -> a / b),
                    operation("min", dtype, scale, (a, b, _) -> a.min(b), (a, b, _) -> Math.min(a, b)),
                    operation("max", dtype, scale, (a, b, _) -> a.max(b), (a, b, _) -> Math.max(a, b)),
                    operation("neg", dtype, scale, (a, _, _) -> a.neg(), (a, _, _) -> -a),
                    operation("abs", dtype, scale, (a, _, _) -> a.abs(), (a, _, _) -> Math.abs(a)),
                    operation("sqrt", dtype, scale, (a, _, _) -> a.sqrt(), (a, _, _) -> Math.sqrt(a)),
                    operation("fma", dtype, scale, Expr::fma, fma),
                    operation(
                            "mul then add", dtype, scale, (a, b, c) -> a.mul(b).add(c), twice),
                    new Case("special constants in " + dtype, buffers -> specialConstants(buffers, dtype)),
                    new Case("copies keep NaNs in " + dtype, buffers -> copies(buffers, dtype))));
        }
        cases.add(new Case("subnormals are kept", ArithmeticCases::subnormals));
        cases.add(new Case("f16 rounds once", ArithmeticCases::halvesRoundOnce));
        cases.add(new Case("narrowing to f16 leaves the operation before it alone", ArithmeticCases::narrowing));
        cases.add(new Case("a long chain of f16 fmas", ArithmeticCases::chainOfHalves, false));
        cases.add(new Case("the locale changes nothing", ArithmeticCases::locales));
        cases.add(new Case("an expression with hundreds of numbers", ArithmeticCases::manyScalars));
        return cases;
    }

    /** Every pair of special values, then seeded ones. */
    private static Case operation(String name, DType dtype, Scale scale, Fused fused, Loop plain) {
        return new Case(name + " in " + dtype, buffers -> {
            Type type = Internals.type(dtype);
            long[] special = Samples.special(dtype);
            long[] a = Samples.mixed(dtype, scale.length + 3, 1);
            long[] b = Samples.mixed(dtype, a.length, 2);
            long[] c = Samples.mixed(dtype, a.length, 3);
            for (int i = 0; i < special.length * special.length; i++) {
                a[i] = special[i / special.length];
                b[i] = special[i % special.length];
            }
            var expected = new long[a.length];
            Arrays.setAll(expected, i -> {
                double value = plain.apply(type.decode(a[i]), type.decode(b[i]), type.decode(c[i]));
                return type.encode(new Plain(dtype).round(value));
            });
            Buffer first = buffers.ofBits(dtype, a);
            Expr value = fused.apply(first, buffers.ofBits(dtype, b), buffers.ofBits(dtype, c));
            Expect.same(expected, buffers.evaluate(first, value), name);
        });
    }

    private static void specialConstants(Buffers buffers, DType dtype) {
        double[] values = {-2, -0.0, 0, Double.NEGATIVE_INFINITY, 3};
        Buffer x = buffers.of(dtype, values);
        x.assign(x.max(Double.NEGATIVE_INFINITY));
        Expect.same(values, x, "max(x, -Inf)");
        for (double constant : new double[] {Double.POSITIVE_INFINITY, Double.NaN, -0.0}) {
            x.assign(Expr.of(constant));
            Arrays.fill(values, constant);
            Expect.same(values, x, "a fill with " + constant);
        }
    }

    private static void copies(Buffers buffers, DType dtype) {
        long[] bits = Samples.mixed(dtype, 1100, 4);
        System.arraycopy(Samples.special(dtype), 0, bits, 0, Samples.special(dtype).length);
        Buffer x = buffers.ofBits(dtype, bits);
        Expect.same(bits, buffers.evaluate(x, x), "a copy");
    }

    private static void subnormals(Buffers buffers) {
        Buffer x = buffers.of(DType.F32, 0x1p-126);
        x.assign(x.div(2));
        Expect.same(new double[] {0x1p-127}, x, "2^-126 / 2");
    }

    private static void halvesRoundOnce(Buffers buffers) {
        Function<Integer, Buffer> filled = bits -> buffers.ofBits(
                DType.F16, LongStream.generate(() -> bits).limit(40).toArray());
        Buffer a = filled.apply(0x3d22);
        long[] fused = buffers.evaluate(a, a.fma(filled.apply(0x3cee), filled.apply(0x063f)));
        Expect.same(Buffers.bitsOf(filled.apply(0x3e53)), fused, "an fma that f32 would round to a tie");
        a.assign(Expr.of(1 + 0x1p-11 + 0x1p-40));
        Expect.same(Buffers.bitsOf(filled.apply(0x3c01)), Buffers.bitsOf(a), "a number that f32 would round to a tie");
    }

    /** Each of these is wrong if a compiler merges the operation and the narrowing into an f16 instruction of AMD's. */
    private static void narrowing(Buffers buffers) {
        Buffer dividend = buffers.ofBits(DType.F16, repeated(0x269e, 91));
        Buffer divisor = buffers.ofBits(DType.F16, repeated(0x6f00, Type.F16.encode(14)));
        Expect.same(repeated(0x003c, 6), buffers.evaluate(dividend, dividend.div(divisor)), "an f16 quotient");

        Buffer a = buffers.ofBits(DType.F32, repeated(Type.F32.encode(-1), Type.F32.encode(0x1.000002p-11)));
        Buffer b = buffers.ofBits(DType.F32, repeated(0, Type.F32.encode(1)));
        Expect.same(
                repeated(0x8000, 0x1000), buffers.evaluate(dividend, a.mul(b).cast(DType.F16)), "f16(a * b)");
        Expect.same(
                repeated(0x3c00, 0x3c00), buffers.evaluate(dividend, a.fma(b, 1).cast(DType.F16)), "f16(fma(a, b, 1))");

        Buffer x = buffers.ofBits(DType.F16, repeated(Type.F16.encode(-10), 0x8000));
        Expect.same(repeated(0x8000, 0x8000), buffers.evaluate(x, x.gelu()), "gelu of -10 and of -0");
    }

    /** Two values in turn, often enough to reach both a kernel's wide path and its tail. */
    private static long[] repeated(long first, long second) {
        return LongStream.range(0, 42).map(i -> i % 2 == 0 ? first : second).toArray();
    }

    private static void chainOfHalves(Buffers buffers) {
        double[] factors =
                LongStream.range(0, 42).mapToDouble(i -> (i - 20) / 19.0).toArray();
        Buffer x = buffers.of(DType.F16, factors);
        double[] halves = Buffers.valuesOf(x);
        double[] expected = halves.clone();
        Expr value = x;
        for (int step = 0; step < 40; step++) {
            value = value.fma(x, x);
            Arrays.setAll(expected, i -> new Plain(DType.F16).round(Math.fma(expected[i], halves[i], halves[i])));
        }
        Expect.same(expected, buffers.computed(x, value), "40 chained fmas");
    }

    private static void locales(Buffers buffers) {
        Locale original = Locale.getDefault();
        Buffer x = buffers.of(DType.F32, 1, 1, 1, 1);
        Expr value = x.mul(0.45);
        try {
            for (String language : List.of("fr-FR", "tr-TR", "ar-EG")) {
                Locale.setDefault(Locale.forLanguageTag(language));
                // A new shape each time, so that its code is generated in this locale.
                value = value.min(x.log().add(1)).div(1);
                Buffer y = buffers.zeros(DType.F32, 4);
                y.assign(value);
                Expect.same(new double[] {0.45, 0.45, 0.45, 0.45}, y, "x * 0.45 in " + language);
            }
        } finally {
            Locale.setDefault(original);
        }
    }

    private static void manyScalars(Buffers buffers) {
        Buffer x = buffers.zeros(DType.F32, 70);
        Expr value = x;
        for (int k = 1; k <= 200; k++) {
            value = value.add(k);
        }
        Expect.same(70 * 20_100, value.sum(), "the sum of 1 to 200, 70 times");
    }
}
