package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** Adds the sums of blocks pairwise as they arrive, as {@link Summation} does. A level that holds nothing is zero. */
public final class BlockTree {
    private final ProgramBuilder code;
    private final List<Variable> subtrees;

    public BlockTree(ProgramBuilder code, int levels) {
        this.code = code;
        this.subtrees = code.zeros(Type.F64, levels);
    }

    /** The levels that a sum of some terms needs: the bits in its number of blocks. */
    public static int levels(int terms) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.ceilDiv(terms, Summation.BLOCK));
    }

    public void add(Node blockSum, Node block) {
        Node sum = code.compute(blockSum);
        for (int level = 0; level < subtrees.size(); level++) {
            Variable waiting = subtrees.get(level);
            Node carriesOn = block.and((2 << level) - 1).isEqual((2 << level) - 1);
            Node arrives = block.and((1 << level) - 1).isEqual((1 << level) - 1);
            sum = code.compute(waiting.add(sum));
            code.set(waiting, arrives.select(carriesOn.select(sum.like(0), sum), waiting));
        }
    }

    public Node total() {
        return subtrees.stream().map(Node.class::cast).reduce(Node::add).orElseThrow();
    }
}
