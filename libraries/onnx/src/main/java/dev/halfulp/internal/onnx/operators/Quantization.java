package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** QuantizeLinear, DequantizeLinear and DynamicQuantizeLinear. An integer q stands for {@code (q - zero point) * scale}. */
final class Quantization {
    /** Integers with the scale and the zero point that say what they stand for. */
    record Quantized(Term values, Term scale, Term zeroPoint) {}

    /** How a scale or a zero point is spread over a tensor: whole, along an axis, or in blocks along it. */
    private record Spread(long axis, long blockSize) {
        static Spread of(Node node) {
            return new Spread(node.integer("axis", 1), node.integer("block_size", 0));
        }

        Term over(Term x, Term parameter) {
            if (parameter.length == 1) {
                return Moves.reshape(parameter);
            } else if (axis < -x.rank() || axis >= x.rank()) {
                throw new IllegalArgumentException(x + " has no axis " + axis);
            }
            int along = Math.floorMod(axis, x.rank());
            long size = x.shape[along];
            long[] expected =
                    blockSize > 0 ? Shapes.with(x.shape, along, Math.ceilDiv(size, blockSize)) : new long[] {size};
            if (!Arrays.equals(parameter.shape, expected)) {
                throw new IllegalArgumentException("a scale or zero point of " + x + " must have the shape "
                        + Arrays.toString(expected) + ", not " + Arrays.toString(parameter.shape));
            } else if (blockSize <= 0) {
                var shape = new long[x.rank() - along];
                Arrays.fill(shape, 1);
                return Moves.reshape(parameter, Shapes.with(shape, 0, size));
            }
            long block = Math.min(blockSize, size);
            Term repeated = Moves.expand(
                    Moves.reshape(parameter, Shapes.splice(expected, along + 1, along + 1, 1)),
                    Shapes.splice(expected, along + 1, along + 1, block));
            return Moves.slice(
                    Moves.reshape(repeated, Shapes.with(expected, along, expected[along] * block)), along, 0, size, 1);
        }
    }

    private Quantization() {}

    static void addTo(Operators table) {
        table.add("QuantizeLinear", 2, 3, Quantization::quantizeLinear);
        table.add("DequantizeLinear", 2, 3, Quantization::dequantizeLinear);
        table.add("DynamicQuantizeLinear", 1, 1, 3, _ -> in -> {
            Quantized result = dynamic(in.get(0));
            return List.of(result.values(), result.scale(), result.zeroPoint());
        });
    }

    private static Optional<DataType> typeAttribute(Node node, String name) {
        return node.integer(name, 0) == 0 ? Optional.empty() : Optional.of(node.type(name));
    }

    private static Lowering quantizeLinear(Node node) {
        // It concerns only 8-bit floats.
        node.ignore("saturate");
        Spread spread = Spread.of(node);
        DataType otherwise = typeAttribute(node, "output_dtype").orElse(DataType.UINT8);
        Optional<DataType> precision = typeAttribute(node, "precision");
        return Lowering.of(in -> {
            Term x = in.get(0);
            DataType type = precision.orElse(in.get(1).type);
            Term quotient = div(cast(x, type), cast(spread.over(x, in.get(1)), type));
            return round(quotient, in.has(2) ? spread.over(x, in.get(2)) : Term.scalar(otherwise, 0));
        });
    }

    /** Rounds floats to even, adds a zero point, and saturates to the type of that. NaN becomes the least value. */
    static Term round(Term x, Term zeroPoint) {
        DataType type = zeroPoint.type;
        if (!type.isInteger() || type.bits() > Short.SIZE || !x.type.isFloat()) {
            throw new IllegalArgumentException("cannot quantise " + x.type + " to " + type);
        }
        Term zero = cast(zeroPoint, DataType.INT32);
        Term wide = cast(x, DataType.F32);
        Term least = cast(sub(like(zero, (double) type.least()), zero), DataType.F32);
        Term most = cast(sub(like(zero, (double) type.most()), zero), DataType.F32);
        Term raised = where(less(least, wide), wide, least);
        return cast(add(Arithmetic.nearest(where(less(raised, most), raised, most)), zero), type);
    }

    private static Lowering dequantizeLinear(Node node) {
        Spread spread = Spread.of(node);
        Optional<DataType> output = typeAttribute(node, "output_dtype");
        return Lowering.of(in -> {
            Term x = in.get(0);
            if (!x.type.isInteger() || !in.get(1).type.isFloat()) {
                throw new IllegalArgumentException(
                        "it needs integers and a scale of floats, not " + x + " and " + in.get(1));
            }
            Term steps = cast(x, DataType.INT32);
            if (in.has(2)) {
                x.requireTypeOf(in.get(2));
                steps = sub(steps, cast(spread.over(x, in.get(2)), DataType.INT32));
            }
            Term values = mul(cast(steps, DataType.F32), cast(spread.over(x, in.get(1)), DataType.F32));
            return cast(values, output.orElse(in.get(1).type));
        });
    }

    /** Unsigned bytes whose range is that of all the elements and zero. A range of nothing has the scale 1. */
    static Quantized dynamic(Term x) {
        if (x.type != DataType.F32) {
            throw new IllegalArgumentException("it needs F32 values, not " + x);
        }
        Term zero = like(x, 0);
        Term least = Arithmetic.min(Reductions.extremeOfAll(x, false), zero);
        Term range = sub(Arithmetic.max(Reductions.extremeOfAll(x, true), zero), least);
        Term scale = where(Arithmetic.equal(range, zero), like(x, 1), div(range, like(x, 255)));
        Term zeroPoint = round(sub(zero, div(least, scale)), Term.scalar(DataType.UINT8, 0));
        return new Quantized(round(div(x, scale), zeroPoint), scale, zeroPoint);
    }
}
