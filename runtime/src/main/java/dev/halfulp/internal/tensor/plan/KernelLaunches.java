package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Lays out the launch of a group's kernel. */
final class KernelLaunches {
    private KernelLaunches() {}

    /**
     * @param targets where the roots are stored; none for a reduction of all elements
     * @param reader finds a stored term, or a view of one
     */
    static Launch of(
            Group group,
            Formula.Writer writer,
            List<KernelWork.Scalar> numbers,
            List<Use> targets,
            Function<Term, Use> reader) {
        long[] space = group.space;
        var uses = new ArrayList<Use>();
        var gathers = new BitSet();
        int sums = -1;
        for (Term term : writer.reads) {
            if (group.members.contains(term) && term.definition instanceof Definition.Gathered gathered) {
                gathers.set(uses.size());
                uses.add(reader.apply(term.operands[0]).with(gathered.layout()).reaching(gathered.reach()));
            } else if (term.equals(group.product)) {
                sums = uses.size();
                uses.add(new Use(null, Layout.dense(0, space), false));
            } else {
                Use use = reader.apply(term);
                uses.add(use.with(use.layout().expand(space)));
            }
        }
        int inputs = uses.size();
        uses.addAll(targets);

        Kernel.Kind kind = Kernel.Kind.MAP;
        Kernel.Span span = Kernel.Span.ALL;
        Boolean rows = group.rowTotals == 0 ? null : targets.getFirst().layout().length() < Shapes.size(space);
        Kernels.Product product = null;
        int outer = rows == null ? space.length : space.length - 1;
        Definition root = group.roots.getFirst().definition;
        if (root instanceof Definition.Scattered scattered) {
            kind = scattered.kind();
            outer = 0;
        } else if (root instanceof Definition.Reduced reduced) {
            kind = reduced.kind();
            outer = reduced.axis() == Definition.Reduced.ALL ? 0 : space.length - 1;
            if (reduced.axis() != Definition.Reduced.ALL) {
                span = Kernel.Span.ROW;
                uses.replaceAll(use -> use.with(withAxisLast(use.layout(), reduced.axis())));
            }
        } else if (group.product != null) {
            Term left = group.product.operands[0];
            Term right = group.product.operands[1];
            product = new Kernels.Product(
                    left.type.storage(),
                    right.type.storage(),
                    ((Definition.Multiplied) group.product.definition).order(),
                    sums,
                    right.definition instanceof Definition.Coded);
            outer = space.length - 1;
            long depth = left.columns();
            Use ofLeft = reader.apply(left);
            Use ofRight = reader.apply(right);
            Layout matrices = ofRight.layout().expand(Shapes.with(space, outer - 1, depth));
            uses.add(ofLeft.with(ofLeft.layout().expand(Shapes.with(space, outer, depth))));
            uses.add(ofRight.with(matrices.insert(outer - 1, space[outer - 1], 0)));
        }
        return new Launch(
                new KernelWork(writer.formula, numbers, kind, span, inputs, gathers, rows, product), uses, outer);
    }

    private static Layout withAxisLast(Layout layout, int axis) {
        var order = new int[layout.rank()];
        for (int k = 0; k < order.length; k++) {
            order[k] = k == order.length - 1 ? axis : k < axis ? k : k + 1;
        }
        return layout.permute(order);
    }
}
