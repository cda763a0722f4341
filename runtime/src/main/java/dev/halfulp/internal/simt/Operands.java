package dev.halfulp.internal.simt;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A kernel's arrays and scalars inside its program.
 *
 * <p>The words of a launch are the length, the offset of each array in elements, and the scalars. A reduction has one
 * more pointer, after the arrays', to its partial results.
 */
final class Operands {
    /** Beyond this many nodes, a copy of the arithmetic for each element of an access costs more than it gains. */
    private static final int MAX_PACKED_NODES = 1500;

    final ProgramBuilder code;

    /** The number of elements, as an i32: the host splits longer arrays. */
    final Node length;

    private final Routine routine;
    private final Variant variant;
    private final List<Type> types;
    private final List<Node> offsets = new ArrayList<>();
    private final List<Node> scalars = new ArrayList<>();

    Operands(Kernel kernel, Variant variant, Dialect dialect) {
        this.routine = kernel.routine();
        this.variant = variant;
        this.types = kernel.arrayTypes();
        int pointers = variant.pointerCount() + (kernel.kind() == Kernel.Kind.MAP ? 0 : 1);
        code = new ProgramBuilder(dialect, Schedules.GROUP, pointers, wordCount(kernel));
        length = code.word(0, Type.I32);
        for (int array = 0; array < types.size(); array++) {
            offsets.add(code.word(1 + array, Type.I64));
        }
        for (Type type : routine.scalars()) {
            scalars.add(code.word(1 + types.size() + scalars.size(), type));
        }
    }

    static int wordCount(Kernel kernel) {
        return 1 + kernel.arrayTypes().size() + kernel.routine().scalars().size();
    }

    /** The elements that a thread takes at once in an aligned variant. */
    static int pack(Kernel kernel) {
        if (Graphs.inOrder(kernel.routine().inlined().outputs()).size() > MAX_PACKED_NODES) {
            return 1;
        }
        return ProgramBuilder.ACCESS_BYTES
                / kernel.arrayTypes().stream().mapToInt(Type::bytes).max().orElse(4);
    }

    Region partials(Type type) {
        return Region.global(variant.pointerCount(), type);
    }

    /** Reads neighbouring elements, and gives the values of the inputs for each. */
    List<List<Node>> load(Node index, int count) {
        List<List<Node>> elements =
                Stream.<List<Node>>generate(ArrayList::new).limit(count).toList();
        for (int input = 0; input < routine.inputs().size(); input++) {
            List<Node.Variable> values = code.load(region(input), position(input, index), count);
            for (int k = 0; k < count; k++) {
                elements.get(k).add(values.get(k));
            }
        }
        return elements;
    }

    /** Computes the outputs of one element. */
    List<Node> evaluate(List<Node> inputs) {
        return code.compute(routine.bind(inputs, scalars));
    }

    /** Computes the term of one element of a reduction. */
    Node term(List<Node> inputs) {
        return evaluate(inputs).getFirst();
    }

    /** Writes the outputs of neighbouring elements. */
    void store(Node index, List<List<Node>> elements) {
        for (int array = routine.inputs().size(); array < types.size(); array++) {
            int output = array - routine.inputs().size();
            code.store(
                    region(array),
                    position(array, index),
                    elements.stream().map(element -> element.get(output)).toList());
        }
    }

    private Region region(int array) {
        return Region.global(variant.pointers().get(array), types.get(array));
    }

    private Node position(int array, Node index) {
        return offsets.get(array).add(index.convert(Type.I64));
    }
}
