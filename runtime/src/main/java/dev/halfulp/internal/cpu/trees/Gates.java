package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.cpu.loop.TreeLoop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Builds the program of {@link TreeLoop#GATES}. A gate that reads the line that the previous gate stored has to wait
 * for that store, so the gates of a batch are sorted by their depth. Within a batch, no line may be overwritten that
 * another gate has read.
 */
final class Gates {
    private record Gate(int target, int a, int b, int c, int depth) {}

    private final IntStream.Builder program = IntStream.builder();
    private final List<Gate> batch = new ArrayList<>();

    /** For each line, the depth of the batch's last gate that sets it, or 0. */
    private final int[] depths;

    private int count;

    Gates(int lines) {
        depths = new int[lines];
    }

    /** Adds {@code target = a | (b & ~c)}, and gives the target. */
    int add(int target, int a, int b, int c) {
        depths[target] = 1 + Math.max(Math.max(depths[target], depths[a]), Math.max(depths[b], depths[c]));
        batch.add(new Gate(target, a, b, c, depths[target]));
        return target;
    }

    /** Ends the current batch, and returns the number of gates so far. */
    int endBatch() {
        batch.sort(Comparator.comparingInt(Gate::depth));
        for (Gate gate : batch) {
            program.add(gate.target * TreeLoop.LINE)
                    .add(gate.a * TreeLoop.LINE)
                    .add(gate.b * TreeLoop.LINE)
                    .add(gate.c * TreeLoop.LINE);
            depths[gate.target] = 0;
        }
        count += batch.size();
        batch.clear();
        return count;
    }

    int[] build() {
        return program.build().toArray();
    }
}
