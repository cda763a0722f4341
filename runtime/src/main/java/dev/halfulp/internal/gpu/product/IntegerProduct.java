package dev.halfulp.internal.gpu.product;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.MatrixUnit;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Fixed16;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The loop of a product of two {@link CodedMatrix} factors. Each wave has a few strips of either, and keeps the sums of every pair
 * in registers. Waves that share a strip meet in the first-level cache, so the loop needs neither shared memory nor barriers.
 *
 * <p>Split into bytes, a product of two codes is {@code 65536 hh + 256 (hl + lh) + ll}. Each of the three has its own sum, and they
 * are joined modulo 2^32 at the end of a block.
 */
final class IntegerProduct {
    private static final int LINES = CodedMatrix.LINES;
    private static final int RUN = FactorReader.RUN;

    private final ProgramBuilder code;
    private final Contraction contraction;
    private final WaveTile tile;
    private final CodedMatrix layout;
    private final Fragments fragments;
    private final Node depth;
    private final Side left;
    private final Side right;

    /** For each pair of strips: this thread's totals, and its sums in the current block by their power of 256, highest first. */
    private final List<List<Variable>> totals = new ArrayList<>();

    private final List<List<List<Variable>>> sums = new ArrayList<>();

    /**
     * One factor.
     *
     * @param origin where this product's matrix starts, as an i64
     * @param firstLine that of the work-group
     */
    record Operand(Region region, Node origin, Node lines, Node firstLine) {}

    /** This wave's strips of a factor. Those past its edge repeat the last one. */
    private final class Side {
        final Operand operand;
        final boolean isLeft;

        /** This thread's first line among the work-group's. */
        final Node line;

        /** For each strip, where this thread's next header words and its next words of terms are. */
        final List<Variable> headers = new ArrayList<>();

        final List<Variable> words = new ArrayList<>();

        Side(Operand operand, boolean isLeft, Node wave, int strips, Node stripWords) {
            this.operand = operand;
            this.isLeft = isLeft;
            Node own = isLeft ? fragments.row : fragments.column;
            line = code.compute(wave.mul(strips * LINES).add(own));
            Node first = code.compute(operand.firstLine().div(integer(LINES)).add(wave.mul(strips)));
            Node last = code.compute(operand.lines().sub(1).div(integer(LINES)));
            Node start = code.compute(CodedMatrix.headerWords(code, depth).add(fragments.start(isLeft)));
            for (int strip = 0; strip < strips; strip++) {
                Node at = code.compute(operand.origin()
                        .add(first.add(strip)
                                .apply(Op.MIN, last)
                                .convert(Type.I64)
                                .mul(stripWords)));
                headers.add(code.variable(at.add(own.convert(Type.I64))));
                words.add(code.variable(at.add(start.convert(Type.I64))));
            }
        }

        /** The words of each strip and plane, from some words past the next. */
        List<List<Variable>> load(int offset) {
            var loaded = new ArrayList<List<Variable>>();
            for (Variable at : words) {
                for (int plane = 0; plane < layout.planes(); plane++) {
                    loaded.add(fragments.load(operand.region(), at, offset + plane * CodedMatrix.PLANE, isLeft));
                }
            }
            return loaded;
        }

        /**
         * Loads the header of each of this thread's lines, strip by strip, and advances to the next block's headers.
         */
        List<List<Variable>> takeHeaders() {
            int count = isLeft ? fragments.rows() : fragments.columns();
            List<List<Variable>> loaded = headers.stream()
                    .map(at -> code.load(operand.region(), at, count))
                    .toList();
            headers.forEach(at -> code.set(at, at.add(LINES)));
            return loaded;
        }
    }

    /** What a thread has loaded of both factors. */
    private record Loaded(List<List<Variable>> left, List<List<Variable>> right) {
        List<Variable> all() {
            return Stream.concat(left.stream(), right.stream())
                    .flatMap(List::stream)
                    .toList();
        }
    }

    IntegerProduct(
            ProgramBuilder code,
            Contraction contraction,
            WaveTile tile,
            Operand ofRows,
            Operand ofColumns,
            Node depth,
            Node stripWords) {
        this.code = code;
        this.contraction = contraction;
        this.tile = tile;
        this.depth = depth;
        layout = CodedMatrix.of(contraction.left());
        Node thread = code.query(Statement.Builtin.THREAD);
        fragments = new Fragments(code, tile.unit(), thread);
        Node wave = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(Fragments.lanes(tile.unit()))));
        Node down = code.compute(wave.shiftRight(Integer.numberOfTrailingZeros(tile.wavesAcross())));
        left = new Side(ofRows, true, down, tile.down(), stripWords);
        right = new Side(ofColumns, false, code.compute(wave.and(tile.wavesAcross() - 1)), tile.across(), stripWords);
        int count = fragments.rows() * fragments.columns();
        int powers = layout.planes() == 2 && code.dialect.byteDots() ? 3 : 1;
        for (int pair = 0; pair < tile.down() * tile.across(); pair++) {
            totals.add(code.zeros(contraction.sumType(), count));
            sums.add(Stream.generate(() -> code.zeros(Type.I32, count))
                    .limit(powers)
                    .toList());
        }
    }

    void emit(TiledProduct.Sink sink) {
        // NVIDIA's tile leaves room for few waves, so each loads one step ahead to hide its own latency.
        Loaded ahead = tile.unit().isNvidias() ? load(0) : null;
        code.rolledLoop(code.ceilDiv(depth, Contraction.BLOCK), block -> {
            Node terms =
                    code.compute(depth.sub(block.mul(Contraction.BLOCK)).apply(Op.MIN, integer(Contraction.BLOCK)));
            if (ahead != null) {
                code.rolledLoop(code.ceilDiv(terms, CodedMatrix.PADDED), _ -> twoSteps(ahead));
            } else if (tile.unit() != MatrixUnit.NONE) {
                code.rolledLoop(code.ceilDiv(terms, CodedMatrix.STEP), _ -> {
                    multiply(load(0));
                    advance(integer(layout.stepWords()));
                });
            } else {
                code.rolledLoop(code.ceilDiv(terms, CodedMatrix.STEP / CodedMatrix.QUARTERS), this::quarter);
            }
            endBlock();
        });
        finish(sink);
    }

    private void twoSteps(Loaded first) {
        Loaded second = load(layout.stepWords());
        multiply(first);
        List<Variable> next = load(2 * layout.stepWords()).all();
        multiply(second);
        List<Variable> targets = first.all();
        IntStream.range(0, next.size()).forEach(k -> code.set(targets.get(k), next.get(k)));
        advance(integer(2 * layout.stepWords()));
    }

    private void quarter(Node index) {
        int last = CodedMatrix.QUARTERS - 1;
        multiply(load(0));
        advance(index.and(last)
                .isEqual(last)
                .select(integer(layout.stepWords() - last * CodedMatrix.CHUNK), integer(CodedMatrix.CHUNK)));
    }

    private Loaded load(int offset) {
        return new Loaded(left.load(offset), right.load(offset));
    }

    private void advance(Node words) {
        Node wide = code.compute(words.convert(Type.I64));
        Stream.concat(left.words.stream(), right.words.stream()).forEach(at -> code.set(at, at.add(wide)));
    }

    private void multiply(Loaded loaded) {
        int planes = layout.planes();
        for (int ofLeft = 0; ofLeft < planes; ofLeft++) {
            for (int ofRight = 0; ofRight < planes; ofRight++) {
                for (int pair = 0; pair < sums.size(); pair++) {
                    List<Variable> a = loaded.left().get(pair / tile.across() * planes + ofLeft);
                    List<Variable> b = loaded.right().get(pair % tile.across() * planes + ofRight);
                    if (planes == 1 || code.dialect.byteDots()) {
                        fragments.multiply(sums.get(pair).get(ofLeft + ofRight), a, b);
                    } else if (ofLeft == ofRight) {
                        fragments.multiplyPairs(sums.get(pair).getFirst(), a, b);
                    }
                }
            }
        }
    }

    private void endBlock() {
        List<List<Variable>> ofRows = left.takeHeaders();
        List<List<Variable>> ofColumns = right.takeHeaders();
        for (int pair = 0; pair < sums.size(); pair++) {
            for (int k = 0; k < totals.get(pair).size(); k++) {
                int element = k;
                List<Variable> parts =
                        sums.get(pair).stream().map(each -> each.get(element)).toList();
                Node sum = parts.stream()
                        .map(Node.class::cast)
                        .reduce((higher, lower) -> higher.shiftLeft(Byte.SIZE).add(lower))
                        .orElseThrow();
                Variable total = totals.get(pair).get(k);
                Node ofRow = ofRows.get(pair / tile.across()).get(k / fragments.columns());
                Node ofColumn = ofColumns.get(pair % tile.across()).get(k % fragments.columns());
                code.set(total, accumulate(total, sum, ofRow, ofColumn));
                parts.forEach(part -> code.set(part, integer(0)));
            }
        }
    }

    private Node accumulate(Node total, Node sum, Node ofRow, Node ofColumn) {
        if (contraction.order() == Contraction.Order.FIXED16) {
            return Fixed16.accumulate(total, sum, ofRow.bitcast(Type.F32), ofColumn.bitcast(Type.F32));
        }
        Node withRow = contraction.right() == Type.U8 ? sum.add(ofRow.mul(128)) : sum;
        return total.add(contraction.left() == Type.U8 ? withRow.add(ofColumn.mul(128)) : withRow);
    }

    /**
     * Runs the epilogue. The totals go through shared memory, so that the epilogue is emitted once and stores are
     * coalesced.
     */
    private void finish(TiledProduct.Sink sink) {
        Region shared = code.region(Region.Space.SHARED, contraction.sumType(), tile.rows() * tile.columns());
        Node first = code.compute(left.line.mul(tile.columns()).add(right.line));
        for (int pair = 0; pair < totals.size(); pair++) {
            for (int k = 0; k < totals.get(pair).size(); k += RUN) {
                int row = pair / tile.across() * LINES + k / fragments.columns();
                int column = pair % tile.across() * LINES + k % fragments.columns();
                code.store(
                        shared,
                        first.add(row * tile.columns() + column),
                        totals.get(pair).subList(k, k + RUN));
            }
        }
        code.barrier();
        new TileCorner(left.operand.firstLine(), right.operand.firstLine()).drain(code, shared, tile.shape(), sink);
    }
}
