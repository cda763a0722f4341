package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * ONNX Runtime's product with weights of 2, 4 or 8 bits. Each column has a scale and a zero point for each block of its terms, and a byte
 * holds the first of its terms in its low bits. The weights stay packed, and each run expands one matrix at a time.
 */
record MatMulNBits(long depth, long columns, int bits, long blockSize) {
    private static final int WEIGHTS = 1;
    private static final int SCALES = 2;
    private static final int ZERO_POINTS = 3;
    private static final int GROUPS = 4;
    private static final int BIAS = 5;

    /** The three parts of the weights, each with an axis of blocks first and the columns last. */
    private record Packed(Term bytes, Term scales, Term zeroPoints) {}

    static void addTo(Operators table) {
        table.addMicrosoft("MatMulNBits", 3, 6, 1, MatMulNBits::read);
    }

    private static Lowering read(Node node) {
        // It allows the left factor to be rounded, which is never done here.
        node.ignore("accuracy_level");
        long bits = node.integer("bits", 4);
        long blockSize = node.integer("block_size");
        if (bits != 2 && bits != 4 && bits != 8) {
            node.refuse("bits = " + bits);
        } else if (node.inputs.size() > GROUPS && !node.inputs.get(GROUPS).isEmpty()) {
            node.refuse("the input g_idx");
        }
        var product = new MatMulNBits(node.integer("K"), node.integer("N"), (int) bits, blockSize);
        if (blockSize < Byte.SIZE || Long.bitCount(blockSize) != 1 || product.depth < 1 || product.columns < 1) {
            throw new IllegalArgumentException("its block_size must be a power of two from 8 on, and K and N positive");
        }
        boolean hasZeroPoints = node.inputs.size() > ZERO_POINTS
                && !node.inputs.get(ZERO_POINTS).isEmpty();
        return multiplying(in ->
                        product.expand(product.arrange(in.get(WEIGHTS), in.get(SCALES), in.orNull(ZERO_POINTS)), false))
                .orWithWeights(weights -> product.withConstants(weights, hasZeroPoints));
    }

    private static Lowering multiplying(Function<Inputs, Term> matrix) {
        return Lowering.of(in -> {
            Term product = ProductOperators.matMul(in.get(0), matrix.apply(in));
            return in.has(BIAS) ? Arithmetic.add(product, in.get(BIAS)) : product;
        });
    }

    private Optional<Lowering> withConstants(Weights weights, boolean hasZeroPoints) {
        Optional<Term> bytes = weights.find(WEIGHTS);
        Optional<Term> scales = weights.find(SCALES);
        Optional<Term> zeroPoints = weights.find(ZERO_POINTS);
        if (bytes.isEmpty() || scales.isEmpty() || hasZeroPoints != zeroPoints.isPresent()) {
            return Optional.empty();
        }
        Packed given = arrange(bytes.get(), scales.get(), zeroPoints.orElse(null));
        for (int position : List.of(WEIGHTS, SCALES, ZERO_POINTS)) {
            weights.drop(position);
        }
        if (weights.order() == Contraction.Order.FIXED16 && Products.suitsFixed16(given.scales)) {
            Term codes = weights.code(expand(given, false), given.scales.type, weights.order());
            return Optional.of(multiplying(_ -> codes));
        }
        var kept = new Packed(
                weights.keep(given.bytes),
                weights.keep(given.scales),
                hasZeroPoints ? weights.keep(cast(given.zeroPoints, DataType.F32)) : given.zeroPoints);
        return Optional.of(multiplying(_ -> expand(kept, true)));
    }

    private long blocks() {
        return Math.ceilDiv(depth, blockSize);
    }

    /** Takes zero points that are packed, of the scales' type, or null for the middle of the range. */
    private Packed arrange(Term bytes, Term scales, Term zeroPoints) {
        if (bytes.type != DataType.UINT8 || !scales.type.isFloat()) {
            throw new IllegalArgumentException(
                    "it needs UINT8 weights and scales of floats, not " + bytes + " and " + scales);
        }
        Term zeros = Term.scalar(DataType.UINT8, 1 << (bits - 1));
        if (zeroPoints != null && zeroPoints.type == DataType.UINT8) {
            long ofColumn = Math.ceilDiv(blocks() * bits, Byte.SIZE);
            Term all = unpack(columnsLast(zeroPoints, ofColumn, 1), false);
            zeros = Moves.slice(Moves.reshape(all, all.length / columns, 1, 1, columns), 0, 0, blocks(), 1);
        } else if (zeroPoints != null) {
            zeros = columnsLast(zeroPoints, blocks(), 1);
        }
        return new Packed(
                columnsLast(bytes, blocks(), blockSize * bits / Byte.SIZE), columnsLast(scales, blocks(), 1), zeros);
    }

    /** Rearranges a tensor that has a row for each column of the weights to the shape (outer, inner, 1, columns). */
    private Term columnsLast(Term x, long outer, long inner) {
        return Moves.transpose(Moves.reshape(x, columns, outer, inner, 1), 1, 2, 3, 0);
    }

    /** The integers of each byte, along the third axis. */
    private Term unpack(Term bytes, boolean inEachRun) {
        Term positions = Moves.reshape(Moves.range(Byte.SIZE / bits), Byte.SIZE / bits, 1);
        Term shifts = cast(Arithmetic.mul(positions, Arithmetic.like(positions, bits)), DataType.UINT8);
        int mask = (1 << bits) - 1;
        return Arithmetic.apply(
                Operator.AND,
                Arithmetic.apply(Operator.SHIFT_RIGHT, bytes, shifts),
                inEachRun ? Term.argument(DataType.UINT8, mask) : Term.scalar(DataType.UINT8, mask));
    }

    /**
     * The matrix of floats.
     *
     * @param inEachRun whether it is to be computed where it is needed, and not ahead of all else with the other constants
     */
    private Term expand(Packed packed, boolean inEachRun) {
        Term integers = unpack(packed.bytes, inEachRun);
        Term steps = Arithmetic.sub(cast(integers, DataType.F32), cast(packed.zeroPoints, DataType.F32));
        Term values = cast(Arithmetic.mul(steps, cast(packed.scales, DataType.F32)), packed.scales.type);
        return Moves.slice(Moves.reshape(values, blocks() * blockSize, columns), 0, 0, depth, 1);
    }
}
