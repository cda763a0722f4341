package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.operators.Quantization.Quantized;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * The products of quantised matrices. Each is one product of unsigned by signed bytes, whose epilogue takes off the zero points:
 * {@code sum (a - y)(b - z) = sum ab - y (sum b - k z) - z sum a}, modulo 2^32. Bytes of the other kind are first moved by 128,
 * with their zero points.
 */
final class ByteProducts {
    /**
     * A right factor, as matrices.
     *
     * @param given its type before it was made signed
     * @param bytes signed, and perhaps coded
     * @param sums the i32 sum of each column
     */
    private record Right(DataType given, boolean isVector, Term bytes, Term sums) {
        static Right of(Term b) {
            Term matrices = b.rank() == 1 ? Moves.reshape(b, b.length, 1) : b;
            Term bytes = moved(matrices, DataType.INT8);
            Term ones =
                    Moves.expand(Term.scalar(DataType.UINT8, 1), 1, b.rank() == 0 ? 0 : bytes.shape[bytes.rank() - 2]);
            return new Right(b.type, b.rank() == 1, bytes, contract(ones, bytes));
        }

        /**
         * A right factor that is kept only in the device's packed form, or null unless the constant is a single matrix.
         */
        static Right coded(Term b, Weights weights) {
            if (b.rank() != 2 || b.length < 2) {
                return null;
            }
            Right plain = of(b);
            Term codes = weights.code(plain.bytes, DataType.UINT8, Contraction.Order.BYTES);
            return new Right(b.type, false, codes, weights.keep(plain.sums));
        }
    }

    private ByteProducts() {}

    static void addTo(Operators table) {
        table.add(
                "MatMulInteger",
                2,
                4,
                _ -> product(1, (in, b) -> multiply(in.get(0), in.orNull(2), b, in.orNull(3), sums -> sums)));
        table.add("QLinearMatMul", 8, 8, _ -> product(3, ByteProducts::requantized));
        table.addMicrosoft(
                "MatMulIntegerToFloat",
                4,
                7,
                1,
                _ -> product(
                        1,
                        (in, b) -> toFloats(
                                new Quantized(in.get(0), in.get(2), in.orNull(4)),
                                b,
                                in.get(3),
                                in.orNull(5),
                                in.orNull(6))));
        table.addMicrosoft(
                "DynamicQuantizeMatMul",
                3,
                5,
                1,
                _ -> product(
                        1,
                        (in, b) ->
                                toFloats(Quantization.dynamic(in.get(0)), b, in.get(2), in.orNull(3), in.orNull(4))));
        table.addMicrosoft("QAttention", 5, 9, 1, node -> {
            var attention = new FusedAttention(node, 8);
            return product(1, (in, b) -> {
                var tokens = new Quantized(in.get(0), in.get(3), in.orNull(6));
                return attention.ofProjections(
                        toFloats(tokens, b, in.get(4), in.orNull(7), in.get(2)), in.orNull(5), null);
            });
        });
    }

    /** An operator that has a right factor of bytes at some position. */
    private static Lowering product(int position, BiFunction<Inputs, Right, Term> result) {
        return Lowering.of(in -> result.apply(in, Right.of(in.get(position))))
                .orWithWeights(weights -> weights.replace(position, "bytes", Right.class, b -> Right.coded(b, weights))
                        .map(coded -> Lowering.of(in -> result.apply(in, coded))));
    }

    private static Term requantized(Inputs in, Right b) {
        Term scales = mul(cast(ofRows(in.get(1)), DataType.F32), cast(in.get(4), DataType.F32));
        Term factor = div(scales, cast(in.get(6), DataType.F32));
        return multiply(
                in.get(0),
                in.get(2),
                b,
                in.get(5),
                sums -> Quantization.round(mul(cast(sums, DataType.F32), factor), in.get(7)));
    }

    /** The product in the type of the scales. The zero points and the bias may be null. */
    private static Term toFloats(Quantized a, Right b, Term scale, Term zeroPoint, Term bias) {
        Term factor = mul(cast(ofRows(a.scale()), DataType.F32), cast(scale, DataType.F32));
        return multiply(a.values(), a.zeroPoint(), b, zeroPoint, sums -> {
            Term product = mul(cast(sums, DataType.F32), factor);
            return cast(bias == null ? product : add(product, cast(bias, DataType.F32)), scale.type);
        });
    }

    /**
     * Takes zero points that may be null.
     *
     * @param finish what is made of the i32 sums, while they still have an axis of rows and one of columns
     */
    private static Term multiply(Term a, Term leftZero, Right b, Term rightZero, UnaryOperator<Term> finish) {
        Term rows = moved(a.rank() == 1 ? Moves.reshape(a, 1, a.length) : a, DataType.UINT8);
        Term sums = contract(rows, b.bytes);
        long[] shape = sums.shape;
        Term y = zeroPoint(leftZero == null ? null : ofRows(leftZero), a.type, DataType.UINT8);
        boolean isSymmetric = (rightZero == null || rightZero.type == b.given)
                && isEverywhere(rightZero, b.given == DataType.UINT8 ? 128 : 0);
        Term z = isSymmetric ? null : zeroPoint(rightZero, b.given, DataType.INT8);
        if (!isEverywhere(leftZero, a.type == DataType.INT8 ? -128 : 0)) {
            sums = sub(sums, mul(y, isSymmetric ? b.sums : sub(b.sums, mul(z, like(z, rows.columns())))));
        }
        if (!isSymmetric) {
            sums = sub(sums, mul(z, contract(rows, Moves.expand(Term.scalar(DataType.INT8, 1), rows.columns(), 1))));
        }
        int rank = shape.length;
        return Moves.reshape(
                Moves.expand(finish.apply(sums), shape),
                Shapes.splice(shape, a.rank() == 1 ? rank - 2 : rank - 1, b.isVector ? rank : rank - 1));
    }

    private static Term contract(Term a, Term b) {
        Products.requireMatching(a, b);
        return Products.contract(Contraction.Order.BYTES, a, b);
    }

    /** Shapes a left factor's scales or zero points for broadcasting. A vector of them has one for each row. */
    private static Term ofRows(Term parameter) {
        return parameter.rank() != 1
                ? parameter
                : parameter.length == 1 ? Moves.reshape(parameter) : Moves.reshape(parameter, parameter.length, 1);
    }

    /** Whether some zero points, which are 0 if they are null, are known to be bytes of one value. */
    private static boolean isEverywhere(Term zeroPoints, long value) {
        if (zeroPoints == null) {
            return value == 0;
        }
        Optional<HostTensor> known = zeroPoints.constant();
        if (known.isEmpty() || !(known.get().array() instanceof byte[] bytes)) {
            return false;
        }
        var expected = new byte[bytes.length];
        Arrays.fill(expected, (byte) value);
        return Arrays.equals(bytes, expected);
    }

    /** The i32 zero points of a factor of some type, after it has been moved to another. */
    private static Term zeroPoint(Term given, DataType type, DataType target) {
        Term zero = Term.scalar(type, 0);
        Optional.ofNullable(given).ifPresent(zero::requireTypeOf);
        return cast(moved(given == null ? zero : given, target), DataType.INT32);
    }

    /** Converts int8 to uint8 by adding 128, or the other way by subtracting it. */
    private static Term moved(Term bytes, DataType target) {
        if (bytes.type != DataType.INT8 && bytes.type != DataType.UINT8) {
            throw new IllegalArgumentException("it multiplies INT8 or UINT8 values, not " + bytes);
        }
        Term same = cast(bytes, target);
        return bytes.type == target ? bytes : add(same, like(same, 128));
    }
}
