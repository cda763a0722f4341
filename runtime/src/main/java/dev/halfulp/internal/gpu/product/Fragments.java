package dev.halfulp.internal.gpu.product;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.MatrixUnit;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How the threads of a wave share the 16 x 16 sums of two strips of {@link CodedMatrix}: which words each loads, and which sums it
 * gets. A thread's sums are always runs of four neighbouring columns. Any line may stand for any row of an instruction, and any term
 * for any of its k, as long as both factors agree.
 *
 * <table>
 *   <caption>What a thread has, with g = lane / 4 and t = lane % 4, or r = lane % 16 and h = lane / 16</caption>
 *   <tr><th>Unit</th><th>It loads</th><th>Its sums</th></tr>
 *   <tr><td>MMA</td><td>quarter t of lines 2g and 2g + 1</td><td>rows 2g and 2g + 1, columns from 4t</td></tr>
 *   <tr><td>none</td><td>one quarter of the lines of its sums</td><td>as for MMA</td></tr>
 *   <tr><td>MFMA</td><td>quarter h of line r</td><td>row r, columns from 4h</td></tr>
 *   <tr><td>WMMA</td><td>all of row r, and of column 8 (r % 2) + r / 2</td><td>row r, eight columns from 8h</td></tr>
 * </table>
 *
 * AMD's instructions give a thread several rows of one column, so there the two factors change places.
 */
public final class Fragments {
    private static final int RUN = FactorReader.RUN;

    /** This thread's first row and column among the 16. */
    public final Node row;

    public final Node column;

    private final ProgramBuilder code;
    private final MatrixUnit unit;
    private final Node lane;

    public Fragments(ProgramBuilder code, MatrixUnit unit, Node thread) {
        this.code = code;
        this.unit = unit;
        lane = code.compute(thread.and(lanes(unit) - 1));
        row = code.compute(isAmds() ? lane.and(15) : lane.shiftRight(2).mul(2));
        column = code.compute(
                isAmds() ? lane.shiftRight(4).mul(columns()) : lane.and(3).mul(RUN));
    }

    public static int lanes(MatrixUnit unit) {
        return unit == MatrixUnit.MFMA ? 64 : 32;
    }

    private boolean isAmds() {
        return unit == MatrixUnit.MFMA || unit == MatrixUnit.WMMA;
    }

    public int rows() {
        return isAmds() ? 1 : 2;
    }

    public int columns() {
        return unit == MatrixUnit.WMMA ? 2 * RUN : RUN;
    }

    /** Where in a plane this thread's words start. */
    Node start(boolean ofLeft) {
        Node line = firstLine(ofLeft);
        return switch (unit) {
            case NONE -> CodedMatrix.chunk(ofLeft ? row : column, integer(0));
            case MMA_8X8, MMA_16X8 -> lane.mul(CodedMatrix.CHUNK);
            case MFMA, WMMA ->
                CodedMatrix.chunk(line, firstQuarter()).add(CodedMatrix.inChunk(line, integer(0), false));
        };
    }

    private Node firstLine(boolean ofLeft) {
        return ofLeft || unit != MatrixUnit.WMMA ? row : row.and(1).mul(8).add(row.shiftRight(1));
    }

    private Node firstQuarter() {
        return unit.isNvidias() ? lane.and(3) : unit == MatrixUnit.MFMA ? lane.shiftRight(4) : integer(0);
    }

    /**
     * For a matrix unit, loads its words of a step of 16 lines that lie side by side, as those of search do.
     *
     * @param index of the first line's first word
     * @param pitch from one word of a line to the next
     */
    public List<Variable> loadAcross(Region region, Node index, Node pitch, boolean ofLeft) {
        Node first = code.compute(
                index.add(firstLine(ofLeft)).add(firstQuarter().mul(2).mul(pitch)));
        var words = new ArrayList<Variable>();
        for (int word = 0; word < (unit == MatrixUnit.WMMA ? 8 : 2); word++) {
            words.addAll(code.load(region, first.add(pitch.mul(word)), rows()));
        }
        if (unit.isNvidias() && !ofLeft) {
            Collections.swap(words, 1, 2);
        }
        return words;
    }

    /** Loads its words of one plane, which start some words past an index. */
    List<Variable> load(Region region, Node index, int offset, boolean ofLeft) {
        int pieces = unit == MatrixUnit.WMMA ? CodedMatrix.QUARTERS : unit == MatrixUnit.NONE && !ofLeft ? 2 : 1;
        int apart = unit == MatrixUnit.WMMA ? CodedMatrix.CHUNK : CodedMatrix.QUARTERS * CodedMatrix.CHUNK;
        var words = new ArrayList<Variable>();
        for (int piece = 0; piece < pieces; piece++) {
            words.addAll(code.load(region, index.add(offset + piece * apart), isAmds() ? 2 : CodedMatrix.CHUNK));
        }
        return words;
    }

    /** Adds the products of the bytes that have been loaded to this thread's sums, which are listed row after row. */
    public void multiply(List<Variable> sums, List<Variable> left, List<Variable> right) {
        switch (unit) {
            case NONE -> {
                for (int k = 0; k < 2 * sums.size(); k++) {
                    int sum = k % sums.size();
                    int word = k / sums.size();
                    code.addByteProducts(
                            sums.get(sum), left.get(sum / RUN * 2 + word), right.get(sum % RUN * 2 + word));
                }
            }
            // Column n of instruction j is line 2n + j, and a thread has columns 2t and 2t + 1 of each.
            case MMA_16X8 -> {
                for (int j = 0; j < 2; j++) {
                    List<Variable> own =
                            List.of(sums.get(j), sums.get(2 + j), sums.get(RUN + j), sums.get(RUN + 2 + j));
                    code.addMatrixProduct(unit, own, left, right.subList(2 * j, 2 * j + 2));
                }
            }
            case MMA_8X8 -> {
                for (int k = 0; k < 8; k++) {
                    int j = k % 2;
                    int i = k / 2 % 2;
                    int word = k / 4;
                    code.addMatrixProduct(
                            unit,
                            List.of(sums.get(i * RUN + j), sums.get(i * RUN + 2 + j)),
                            List.of(left.get(2 * word + i)),
                            List.of(right.get(2 * j + word)));
                }
            }
            case MFMA -> code.addMatrixProduct(unit, sums, right, left);
            case WMMA -> {
                for (int word = 0; word < left.size(); word += 4) {
                    code.addMatrixProduct(unit, sums, right.subList(word, word + 4), left.subList(word, word + 4));
                }
            }
        }
    }

    /** With no unit, adds the products of words that each hold two integers of 16 bits. */
    void multiplyPairs(List<Variable> sums, List<Variable> left, List<Variable> right) {
        List<Node> a = unpacked(left);
        List<Node> b = unpacked(right);
        for (int k = 0; k < sums.size(); k++) {
            Node sum = sums.get(k);
            for (int term = 0; term < 4; term++) {
                sum = sum.add(a.get(k / RUN * 4 + term).mul(b.get(k % RUN * 4 + term)));
            }
            code.set(sums.get(k), sum);
        }
    }

    private List<Node> unpacked(List<Variable> words) {
        var halves = new ArrayList<Node>();
        for (Variable word : words) {
            halves.add(word.shiftLeft(Short.SIZE).shiftRight(Short.SIZE));
            halves.add(word.shiftRight(Short.SIZE));
        }
        return code.compute(halves);
    }
}
