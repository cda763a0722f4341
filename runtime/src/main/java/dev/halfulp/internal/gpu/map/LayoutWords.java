package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Layout;
import java.util.ArrayList;
import java.util.List;

/**
 * The words of a launch that hold its arrays' layouts, and the positions that a program finds from them.
 *
 * <p>First come the sizes of all axes but the first and the last. Each array that has a layout then has its strides, followed by the
 * start and end of each axis if it is masked.
 */
final class LayoutWords {
    private final ProgramBuilder code;
    private final int rank;
    private final List<Node> sizes = new ArrayList<>();

    /** The words that describe each array's layout. */
    private final List<List<Node>> words = new ArrayList<>();

    LayoutWords(Kernel kernel, ProgramBuilder code, int firstWord) {
        this.code = code;
        rank = kernel.rank();
        int word = firstWord;
        while (sizes.size() < rank - 2) {
            sizes.add(code.word(word++, Type.I32));
        }
        for (int array = 0; array < kernel.arrayTypes().size(); array++) {
            var own = new ArrayList<Node>();
            while (own.size() < count(kernel, array)) {
                own.add(code.word(word++, own.size() < rank ? Type.I64 : Type.I32));
            }
            words.add(own);
        }
    }

    static int count(Kernel kernel) {
        int count = Math.max(kernel.rank() - 2, 0);
        for (int array = 0; kernel.rank() > 0 && array < kernel.arrayTypes().size(); array++) {
            count += count(kernel, array);
        }
        return count;
    }

    private static int count(Kernel kernel, int array) {
        Access access = kernel.access(array);
        return kernel.rank() * (access == Access.MASKED ? 3 : access.hasLayout() ? 1 : 0);
    }

    static void write(Kernel kernel, Arguments arguments, long[] words, int firstWord) {
        int rank = kernel.rank();
        int sizes = Math.max(rank - 2, 0);
        int word = firstWord + sizes;
        for (int array = 0; array < arguments.arrayCount(); array++) {
            if (kernel.access(array).hasLayout()) {
                Layout layout = arguments.layout(array);
                System.arraycopy(layout.shape, 1, words, firstWord, sizes);
                System.arraycopy(layout.strides, 0, words, word, rank);
                word += rank;
                for (int axis = 0; kernel.access(array) == Access.MASKED && axis < rank; axis++) {
                    words[word++] = layout.start(axis);
                    words[word++] = layout.end(axis);
                }
            }
        }
    }

    /** A row's position along each axis but the last. */
    List<Node> coordinates(Node row) {
        var coordinates = new ArrayList<Node>();
        if (rank > 1) {
            Node rest = code.compute(row);
            for (Node size : sizes.reversed()) {
                Node above = code.compute(rest.div(size));
                coordinates.addFirst(code.compute(rest.sub(above.mul(size))));
                rest = above;
            }
            coordinates.addFirst(rest);
        }
        return coordinates;
    }

    /** Where the row with some coordinates starts in an array, as an i64. */
    Node startOf(int array, List<Node> row) {
        Node start = Node.constant(Type.I64, 0);
        for (int axis = 0; axis < row.size(); axis++) {
            Node part = row.get(axis).convert(Type.I64).mul(words.get(array).get(axis));
            start = axis == 0 ? part : start.add(part);
        }
        return code.compute(start);
    }

    Node columnStride(int array) {
        return words.get(array).get(rank - 1);
    }

    /** Whether an element is within an array's mask. */
    Node holds(int array, List<Node> row, Node column) {
        Node holds = null;
        for (int axis = 0; axis < rank; axis++) {
            Node coordinate = axis < row.size() ? row.get(axis) : column;
            Node within = words.get(array)
                    .get(rank + 2 * axis)
                    .isAtMost(coordinate)
                    .and(coordinate.isLess(words.get(array).get(rank + 2 * axis + 1)));
            holds = holds == null ? within : holds.and(within);
        }
        return holds;
    }
}
