package dev.halfulp.simulator;

import java.util.List;
import java.util.function.Consumer;

/**
 * An {@code mma.sync} on signed bytes, with the fragments of the PTX ISA. With g = lane / 4 and t = lane % 4, a thread's word w of A
 * is in row g + 8 (w % 2) from k = 4t + 16 (w / 2), its word w of B is in column g from k = 4t + 16w, and its sum s is in row
 * g + 8 (s / 2) and column 2t + s % 2. The shape m8n8k16 has only the first word of each, and the first two sums.
 *
 * <p>The components are the slots of the operands.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record MatrixInstruction(int[] d, int[] a, int[] b, int[] c) implements Consumer<List<Lane>> {
    @Override
    public void accept(List<Lane> warp) {
        var rows = new int[16][8];
        var columns = new int[8][8];
        for (int lane = 0; lane < warp.size(); lane++) {
            long[] slots = warp.get(lane).slots;
            for (int word = 0; word < a.length; word++) {
                rows[lane / 4 + 8 * (word % 2)][lane % 4 + 4 * (word / 2)] = (int) slots[a[word]];
            }
            for (int word = 0; word < b.length; word++) {
                columns[lane / 4][lane % 4 + 4 * word] = (int) slots[b[word]];
            }
        }
        var sums = new long[d.length];
        for (int lane = 0; lane < warp.size(); lane++) {
            long[] slots = warp.get(lane).slots;
            for (int k = 0; k < sums.length; k++) {
                int[] row = rows[lane / 4 + 8 * (k / 2)];
                int[] column = columns[2 * (lane % 4) + k % 2];
                sums[k] = slots[c[k]];
                for (int word = 0; word < row.length; word++) {
                    sums[k] = Arithmetic.addByteProducts(row[word], column[word], sums[k]);
                }
            }
            for (int k = 0; k < sums.length; k++) {
                slots[d[k]] = Integer.toUnsignedLong((int) sums[k]);
            }
        }
    }
}
