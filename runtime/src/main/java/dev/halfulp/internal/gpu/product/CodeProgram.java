package dev.halfulp.internal.gpu.product;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Fixed16;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;

/**
 * Writes a factor as a {@link CodedMatrix}. A work-group takes one block of one strip, and 16 threads share each of its lines. The
 * pointers are the factor and the result.
 *
 * <p>Where one instruction multiplies bytes, a code of fixed16 is {@code 256 * high + low}, and the planes have the high bytes and
 * the low ones. Elsewhere they have the first two codes of a word's four terms, and the last two.
 *
 * @param interleaved as in {@link CodedMatrix#inChunk}
 */
public record CodeProgram(Type type, FactorReader.Layout layout, boolean interleaved) {
    private static final int SHARERS = WorkGroups.SIZE / CodedMatrix.LINES;
    private static final int RUN = FactorReader.RUN;

    /** The distance, in terms, between a thread's runs; and the number of its runs. */
    private static final int APART = SHARERS * RUN;

    private static final int RUNS = Contraction.BLOCK / APART;
    private static final int FIRST_FACTOR_WORD = 4;

    private static final int MANTISSA_BITS = 23;
    private static final int BIAS = Float.MAX_EXPONENT;

    /** A line's header, and the integer of each of a thread's terms. */
    private record Coded(Node header, List<Node> integers) {}

    static CodeProgram of(Type type, Factors.Factor factor, int lines, int depth, boolean interleaved) {
        FactorReader.Layout layout = FactorReader.Layout.of(factor, lines, depth);
        return new CodeProgram(
                type,
                new FactorReader.Layout(layout.alongDepth(), layout.alongDepth() && layout.packed()),
                interleaved);
    }

    static long groups(int matrices, int depth, int lines) {
        return (long) matrices * Math.ceilDiv(lines, CodedMatrix.LINES) * Math.ceilDiv(depth, Contraction.BLOCK);
    }

    long[] words(Factors.Factor factor, int depth, int lines, long firstGroup) {
        return LongStream.concat(
                        LongStream.of(
                                lines, depth, firstGroup, CodedMatrix.of(type).stripWords(depth)),
                        FactorReader.words(factor))
                .toArray();
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 2, FIRST_FACTOR_WORD + FactorReader.WORDS);
        Node lines = code.word(0, Type.I32);
        Node depth = code.word(1, Type.I32);
        Node group = code.compute(code.query(Statement.Builtin.GROUP).add(code.word(2, Type.I32)));
        Node blocks = code.ceilDiv(depth, Contraction.BLOCK);
        Node strips = code.ceilDiv(lines, CodedMatrix.LINES);
        Node strip = code.compute(group.div(blocks));
        Node block = code.compute(group.sub(strip.mul(blocks)));
        Node batch = code.compute(strip.div(strips));
        Node thread = code.query(Statement.Builtin.THREAD);
        Node line = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(SHARERS)));
        Node word = code.compute(thread.and(SHARERS - 1));
        Node first = code.compute(block.mul(Contraction.BLOCK).add(word.mul(RUN)));

        var factor = FactorReader.of(code, Region.global(0, type), layout, lines, depth, batch, FIRST_FACTOR_WORD);
        Node start =
                factor.line(strip.sub(batch.mul(strips)).mul(CodedMatrix.LINES).add(line));
        var values = new ArrayList<Node>();
        for (int run = 0; run < RUNS; run++) {
            factor.readTerms(start, first, run * APART).forEach(value -> values.add(value.convert(type.arithmetic())));
        }
        Coded coded = type.isByte()
                ? signedBytes(code, code.compute(values), code.compute(depth.sub(first)))
                : fixed16(code, code.compute(values));

        Region result = Region.global(1, Type.I32);
        int stepWords = CodedMatrix.of(type).stepWords();
        Node origin = code.compute(strip.convert(Type.I64).mul(code.word(3, Type.I64)));
        code.when(
                word.isEqual(0),
                () -> code.store(
                        result,
                        origin.add(block.mul(CodedMatrix.LINES).add(line).convert(Type.I64)),
                        List.of(coded.header())));
        Node step = block.mul(Contraction.BLOCK / CodedMatrix.STEP).add(word.shiftRight(3));
        Node at = code.compute(origin.add(step.convert(Type.I64).mul(stepWords))
                .add(CodedMatrix.headerWords(code, depth)
                        .add(CodedMatrix.chunk(line, word.and(7).shiftRight(1)))
                        .add(CodedMatrix.inChunk(line, word, interleaved))
                        .convert(Type.I64)));
        for (int run = 0; run < RUNS; run++) {
            List<Node> planes = planes(coded.integers().subList(run * RUN, (run + 1) * RUN), dialect);
            int further = run * APART / CodedMatrix.STEP * stepWords;
            code.when(block.mul(Contraction.BLOCK).isLess(depth.sub(run * APART)), () -> {
                for (int plane = 0; plane < planes.size(); plane++) {
                    code.store(result, at.add(further + plane * CodedMatrix.PLANE), List.of(planes.get(plane)));
                }
            });
        }
        return code.build("halfulp_code");
    }

    /**
     * An unsigned byte u becomes s = u - 128. With f for 1 if a factor is unsigned and else 0, a term is
     * {@code s t + 128 g (s + 64 f) + 128 f (t + 64 g)}, so the header is the sum of {@code s + 64 f}.
     *
     * @param remaining the terms from the thread's first on
     */
    private Coded signedBytes(ProgramBuilder code, List<Node> values, Node remaining) {
        var integers = new ArrayList<Node>();
        Node sum = integer(0);
        for (int k = 0; k < values.size(); k++) {
            Node value = values.get(k);
            Node half = type == Type.U8
                    ? code.compute(
                            remaining.isGreater(k / RUN * APART + k % RUN).select(integer(64), integer(0)))
                    : integer(0);
            Node lowered = code.compute(value.sub(half));
            sum = sum.add(lowered);
            integers.add(code.compute(lowered.sub(half)));
        }
        return new Coded(acrossLine(code, sum, Node::add), integers);
    }

    private static Coded fixed16(ProgramBuilder code, List<Node> values) {
        Node largest = acrossLine(
                code,
                values.stream()
                        .map(value -> value.bits().and(Integer.MAX_VALUE))
                        .reduce(Node::max)
                        .orElseThrow(),
                Node::max);
        Node first = code.compute(integer(Fixed16.FIRST_BITS + BIAS)
                .sub(largest.shiftRight(MANTISSA_BITS))
                .apply(Op.MIN, integer(Fixed16.LARGEST_FIRST_EXPONENT)));
        Node firstScale = code.compute(powerOfTwo(first));
        Node firstUnit = code.compute(powerOfTwo(integer(0).sub(first)));
        Node squares = integer(0);
        for (Node value : values) {
            // The scaled magnitude may underflow, so it is the nearest integer that is scaled back to compare the two.
            Node nearest = code.compute(Fixed16.code(value.abs(), firstScale).and(0xffff));
            Node isBelow = nearest.convert(Type.F32).mul(firstUnit).isLess(value.abs());
            Node above = code.compute(isBelow.select(nearest.add(1), nearest));
            squares = squares.add(above.mul(above));
        }
        squares = acrossLine(code, squares, Node::add);
        Node exponent = first;
        for (int doublings = 1; doublings <= Fixed16.MOST_DOUBLINGS; doublings++) {
            exponent = exponent.add(
                    squares.isGreater(Fixed16.mostSquares(doublings)).select(integer(0), integer(1)));
        }
        exponent = code.compute(exponent);
        Node scale = code.compute(powerOfTwo(exponent));
        Node unit = largest.isLess(Float.floatToRawIntBits(Float.POSITIVE_INFINITY))
                .select(powerOfTwo(integer(0).sub(exponent)), scale.like(Float.NaN));
        return new Coded(
                code.compute(unit.bits()),
                code.compute(
                        values.stream().map(value -> Fixed16.code(value, scale)).toList()));
    }

    private static Node powerOfTwo(Node exponent) {
        return exponent.add(BIAS).shiftLeft(MANTISSA_BITS).bitcast(Type.F32);
    }

    /** Joins a value of each thread of a line, and gives all of them the result. */
    private static Node acrossLine(ProgramBuilder code, Node value, BinaryOperator<Node> join) {
        Variable joined = code.variable(value);
        for (int distance = 1; distance < SHARERS; distance *= 2) {
            code.set(
                    joined,
                    join.apply(
                            joined, code.fromPartner(List.of(joined), distance).getFirst()));
        }
        return joined;
    }

    private List<Node> planes(List<Node> run, Dialect dialect) {
        if (type.isByte()) {
            return List.of(word(run));
        } else if (dialect.byteDots()) {
            return List.of(
                    word(run.stream()
                            .map(each -> each.add(128).shiftRight(Byte.SIZE))
                            .toList()),
                    word(run));
        }
        return List.of(word(run.subList(0, 2)), word(run.subList(2, RUN)));
    }

    /** The low bits of two or four integers, with the first lowest. */
    private static Node word(List<Node> parts) {
        int bits = Integer.SIZE / parts.size();
        Node word = parts.getFirst().and((1 << bits) - 1);
        for (int k = 1; k < parts.size(); k++) {
            word = word.or(parts.get(k).and((1 << bits) - 1).shiftLeft(k * bits));
        }
        return word;
    }
}
