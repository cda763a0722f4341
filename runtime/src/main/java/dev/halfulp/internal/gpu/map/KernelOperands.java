package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Pairing;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.HalfArithmetic;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A kernel's arrays and scalars inside its program.
 *
 * <p>The words of a launch are the length, the offset of each array in elements, and the scalars. Where rows and columns
 * matter, or elements are scattered, {@link Extra} words and {@link LayoutWords} follow. A reduction of all elements has
 * one more pointer, to its partial results, and a scatter has one to its groups.
 */
public final class KernelOperands {
    /** Beyond this many nodes, a copy of the arithmetic for each element of an access costs more than it gains. */
    private static final int MAX_PACKED_NODES = 1500;

    /** The words after the scalars. */
    enum Extra {
        COLUMNS,
        /** The row of the launch's first element, or the first group of a launch along an axis. */
        FIRST,
        /**
         * The column of the launch's first element; or the number of lines, for a reduction along an axis; or the
         * number of distinct indices, for a scatter that repeats some.
         */
        COUNT
    }

    /** An element: its place in the launch's dense arrays, and its row and column if they matter. */
    public record Position(Node dense, Node row, Node column) {}

    public final ProgramBuilder code;

    /** The number of elements, or of those in a line, as an i32: the host splits longer arrays. */
    final Node length;

    private final Kernel kernel;
    private final Variant variant;
    private final List<Type> types;
    private final List<Node> offsets = new ArrayList<>();
    final List<Node> scalars = new ArrayList<>();
    private final List<Node> extras = new ArrayList<>();
    private final LayoutWords layouts;

    public KernelOperands(Kernel kernel, Variant variant, Dialect dialect) {
        this(kernel, variant, dialect, WorkGroups.SIZE, 0);
    }

    /** {@code ownWords} is the number of words that the schedule adds after the kernel's. */
    public KernelOperands(Kernel kernel, Variant variant, Dialect dialect, int groupSize, int ownWords) {
        this.kernel = kernel;
        this.variant = variant;
        this.types = kernel.arrayTypes();
        boolean hasOwnPointer = kernel.kind() != Kernel.Kind.MAP && kernel.span() == Kernel.Span.ALL;
        code = new ProgramBuilder(
                dialect, groupSize, variant.pointerCount() + (hasOwnPointer ? 1 : 0), wordCount(kernel) + ownWords);
        length = code.word(0, Type.I32);
        for (int array = 0; array < types.size(); array++) {
            offsets.add(code.word(1 + array, Type.I64));
        }
        for (Type type : kernel.routine().scalars()) {
            scalars.add(code.word(1 + types.size() + scalars.size(), type));
        }
        for (int word = wordOf(kernel, Extra.COLUMNS);
                word < Math.min(wordCount(kernel), firstLayoutWord(kernel));
                word++) {
            extras.add(code.word(word, Type.I32));
        }
        layouts = new LayoutWords(kernel, code, firstLayoutWord(kernel));
    }

    @SuppressWarnings("EnumOrdinal")
    static int wordOf(Kernel kernel, Extra extra) {
        return 1 + kernel.arrayTypes().size() + kernel.routine().scalars().size() + extra.ordinal();
    }

    static int firstLayoutWord(Kernel kernel) {
        return wordOf(kernel, Extra.COUNT) + 1;
    }

    public static int wordCount(Kernel kernel) {
        return kernel.isTwoDimensional() || kernel.scatters()
                ? firstLayoutWord(kernel) + LayoutWords.count(kernel)
                : wordOf(kernel, Extra.COLUMNS);
    }

    /** The elements that a thread takes at once in an aligned variant. */
    public static int pack(Kernel kernel) {
        // An f16 fma becomes some twenty operations, so nodes are counted as the target's compiler will see them.
        Routine lowered = kernel.routine().inlined().rewrite(HalfArithmetic::lower);
        if (Graphs.inOrder(lowered.outputs()).size() > MAX_PACKED_NODES) {
            return 1;
        }
        return ProgramBuilder.ACCESS_BYTES
                / kernel.arrayTypes().stream()
                        .mapToInt(type -> type.isByte() ? Integer.BYTES : type.bytes())
                        .max()
                        .orElse(4);
    }

    Node extra(Extra extra) {
        return extras.get(wordOf(kernel, extra) - wordOf(kernel, Extra.COLUMNS));
    }

    /** The array behind the extra pointer: a reduction's partial results, or a scatter's groups. */
    Region own(Type type) {
        return Region.global(variant.pointerCount(), type);
    }

    /** Reads neighbouring elements from an index of the launch on, and gives the values of the inputs for each. */
    public List<List<Node>> load(Node index, int count) {
        return load(positionOf(index), count);
    }

    private Position positionOf(Node index) {
        if (!kernel.isTwoDimensional()) {
            return new Position(index.convert(Type.I64), null, null);
        }
        Node column = code.compute(index.add(extra(Extra.COUNT)));
        Node rows = code.compute(column.div(extra(Extra.COLUMNS)));
        return new Position(
                index.convert(Type.I64), rows.add(extra(Extra.FIRST)), column.sub(rows.mul(extra(Extra.COLUMNS))));
    }

    /** Reads the inputs of {@code count} neighbouring elements of one row, from a position on. */
    public List<List<Node>> load(Position at, int count) {
        return load(at, count, Map.of());
    }

    /**
     * Reads the inputs of {@code count} neighbouring elements of one row. Those in {@code given} are taken from there
     * instead.
     */
    public List<List<Node>> load(Position at, int count, Map<Integer, List<Node>> given) {
        List<List<Node>> elements =
                Stream.<List<Node>>generate(ArrayList::new).limit(count).toList();
        List<Node> row = layouts.coordinates(at.row());
        for (int input = 0; input < kernel.access().size(); input++) {
            int array = input;
            List<? extends Node> values = switch (kernel.access().get(array)) {
                case DENSE -> given.containsKey(array) ? given.get(array) : read(array, at.dense(), count);
                case PER_COLUMN -> read(array, at.column(), count);
                case PER_ROW ->
                    Collections.nCopies(count, read(array, at.row(), 1).getFirst());
                case GATHERED ->
                    elements.stream()
                            .map(element -> read(array, element.getLast(), 1).getFirst())
                            .toList();
                case RUNS ->
                    read(array, layouts.startOf(array, row).add(at.column().convert(Type.I64)), count);
                case SPREAD ->
                    Collections.nCopies(
                            count, read(array, layouts.startOf(array, row), 1).getFirst());
                case STRIDED, MASKED -> readApart(array, row, at.column(), count);
                case GATHERED_ROWS -> {
                    Node first = code.compute(layouts.startOf(array, row)
                            .add(elements.getFirst().getLast().convert(Type.I64))
                            .add(at.column().convert(Type.I64)));
                    yield IntStream.range(0, count)
                            .mapToObj(k -> read(array, first.add(k), 1).getFirst())
                            .toList();
                }
                case GATHERED_COLUMNS -> {
                    Node origin = layouts.startOf(array, row);
                    yield elements.stream()
                            .map(element -> read(
                                            array, origin.add(element.getLast().convert(Type.I64)), 1)
                                    .getFirst())
                            .toList();
                }
            };
            for (int k = 0; k < count; k++) {
                elements.get(k).add(values.get(k));
            }
        }
        return elements;
    }

    /** Reads some elements of a row one by one. */
    private List<Node> readApart(int array, List<Node> row, Node firstColumn, int count) {
        Node origin = layouts.startOf(array, row);
        var values = new ArrayList<Node>();
        for (int k = 0; k < count; k++) {
            Node column = code.compute(firstColumn.add(k));
            Node position = origin.add(column.convert(Type.I64).mul(layouts.columnStride(array)));
            if (kernel.access(array) == Access.MASKED) {
                Node.Variable value = code.variable(Node.constant(types.get(array), 0));
                code.when(
                        layouts.holds(array, row, column),
                        () -> code.set(value, read(array, position, 1).getFirst()));
                values.add(value);
            } else {
                values.add(read(array, position, 1).getFirst());
            }
        }
        return values;
    }

    /** Computes the outputs of some elements. */
    public List<List<Node>> evaluate(List<List<Node>> elements) {
        return Pairing.compute(code, kernel.routine(), elements, scalars);
    }

    /** Writes the outputs of neighbouring elements. */
    public void store(Node index, List<List<Node>> elements) {
        int inputs = kernel.access().size();
        for (int array = inputs; array < types.size(); array++) {
            int output = array - inputs;
            Position at = kernel.written() == Access.RUNS ? positionOf(index) : null;
            write(
                    array,
                    at == null
                            ? index
                            : layouts.startOf(array, layouts.coordinates(at.row()))
                                    .add(at.column().convert(Type.I64)),
                    elements.stream().map(element -> element.get(output)).toList());
        }
    }

    List<Type> inputTypes() {
        return kernel.routine().inputs();
    }

    int lastArray() {
        return types.size() - 1;
    }

    List<Node.Variable> read(int array, Node index, int count) {
        return code.load(region(array), position(array, index), count);
    }

    void write(int array, Node index, List<Node> values) {
        code.store(region(array), position(array, index), values);
    }

    /** A constant that is added to an i64 index stays outermost, where it becomes the access's displacement. */
    private Node position(int array, Node index) {
        return index instanceof Node.Apply sum
                        && sum.op() == Op.ADD
                        && sum.type() == Type.I64
                        && sum.operands().getLast() instanceof Node.Constant constant
                ? offsets.get(array).add(sum.operands().getFirst()).add(constant)
                : offsets.get(array).add(index.convert(Type.I64));
    }

    private Region region(int array) {
        return Region.global(variant.pointers().get(array), types.get(array));
    }
}
