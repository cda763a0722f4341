package dev.halfulp.internal.gpu.trees;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import java.util.List;

/**
 * Decision trees in one program. A work-group copies a few rows to shared memory, with neighbouring threads reading neighbouring
 * values. It then takes the trees in rounds: threads take a row down a tree each, and leave what they find in shared memory; and a
 * thread for each row and output combines that in the order of the trees.
 *
 * <p>The pointers are the forest's tables, the rows and the totals. The words are the offsets of those two, the rows, the trees, the
 * features, the outputs, and the binary logarithm of a group's rows.
 */
public final class WalkProgram {
    /** The shared memory for a group's rows. */
    static final int TILE_BYTES = 16 << 10;

    /** The pairs of a row and a tree in a round. */
    private static final int SLOTS = 4 * WorkGroups.SIZE;

    private static final Region NODES = Region.global(0, Type.I32);
    private static final Region TREES = Region.global(1, Type.I32);
    private static final Region THRESHOLDS = Region.global(2, Type.F64);
    private static final Region WEIGHTS = Region.global(3, Type.F64);
    private static final Region LISTS = Region.global(4, Type.I32);
    private static final int ROWS = 5;
    private static final Region TOTALS = Region.global(6, Type.F64);

    /** What the leaves of a forest hold. */
    public enum Leaves {
        /** One weight. */
        SCALAR,
        /** One weight, or a linear function. */
        LINEAR,
        /** Weights for several outputs. */
        VECTOR
    }

    /**
     * What a walk's program depends on, and so its key in the cache.
     *
     * @param type that of the rows
     * @param staged whether a row fits in shared memory. If not, it is read where it lies
     */
    public record Key(Type type, Forest.Aggregate aggregate, Leaves leaves, boolean sets, boolean staged) {}

    private final Key key;
    private final ProgramBuilder code;
    private final Region tile;

    /** For each pair of a round: its weight, or where its weights start if it has several. */
    private final Region found;

    private final Node trees;
    private final Node features;
    private final Node outputs;
    private final Node shift;
    private final Node thread;

    /** The group's first row, how many it has, and the thread's own among them. */
    private final Node firstRow;

    private final Node rows;
    private final Node row;

    /** Where the group's rows start in global memory, and where the thread's own is read. */
    private final Node start;

    private final Node own;

    private WalkProgram(Key key, Dialect dialect) {
        this.key = key;
        code = new ProgramBuilder(dialect, WorkGroups.SIZE, 7, 7);
        tile = key.staged ? code.region(Region.Space.SHARED, key.type, TILE_BYTES / key.type.bytes()) : null;
        found = code.region(Region.Space.SHARED, key.leaves == Leaves.VECTOR ? Type.I32 : Type.F64, SLOTS);
        trees = code.word(3, Type.I32);
        features = code.word(4, Type.I32);
        outputs = code.word(5, Type.I32);
        shift = code.word(6, Type.I32);
        thread = code.query(Statement.Builtin.THREAD);
        Node mostRows = code.compute(integer(1).apply(Op.SHIFT_LEFT, shift));
        firstRow = code.compute(code.query(Statement.Builtin.GROUP).mul(mostRows));
        rows = code.compute(code.word(2, Type.I32).sub(firstRow).apply(Op.MIN, mostRows));
        row = code.compute(thread.and(mostRows.sub(1)));
        start = code.compute(code.word(0, Type.I64).add(wide(firstRow).mul(wide(features))));
        own = code.compute(key.staged ? row.mul(stride()) : start.add(wide(row).mul(wide(features))));
    }

    public static Program build(Key key, Dialect dialect) {
        var program = new WalkProgram(key, dialect);
        program.emit();
        return program.code.build("halfulp_walk");
    }

    private static Node wide(Node value) {
        return value.convert(Type.I64);
    }

    /** An odd stride puts one feature of neighbouring rows in different banks. */
    private Node stride() {
        return features.or(integer(1));
    }

    private Node perRow(Node slots) {
        return slots.apply(Op.SHIFT_RIGHT, shift);
    }

    private Node load(Region region, Node index) {
        return code.load(region, index, 1).getFirst();
    }

    private void emit() {
        if (key.staged) {
            stage();
        }
        Node ofRound = code.compute(perRow(integer(SLOTS)));
        Variable first = code.variable(integer(0));
        // A forest of no trees takes one round too, which stores the totals.
        code.rolledLoop(first, code.compute(trees.max(integer(1))), ofRound, () -> {
            Node count = code.compute(trees.sub(first).apply(Op.MIN, ofRound));
            code.when(row.isLess(rows), () -> {
                Variable slot = code.variable(thread);
                Node end = code.compute(count.apply(Op.SHIFT_LEFT, shift));
                code.rolledLoop(slot, end, integer(WorkGroups.SIZE), () -> walk(first.add(perRow(slot)), slot));
            });
            code.barrier();
            code.when(row.isLess(rows), () -> {
                Variable output = code.variable(perRow(thread));
                Node step = code.compute(perRow(integer(WorkGroups.SIZE)));
                code.rolledLoop(output, outputs, step, () -> combine(output, first, count));
            });
            code.barrier();
        });
    }

    private void stage() {
        Variable index = code.variable(thread);
        Node padding = code.compute(stride().sub(features));
        code.loop(index, code.compute(rows.mul(features)), integer(WorkGroups.SIZE), () -> {
            Node value = load(Region.global(ROWS, key.type), start.add(wide(index)));
            code.store(tile, index.add(index.div(features).mul(padding)), List.of(value));
        });
        code.barrier();
    }

    private Node value(Node feature) {
        return key.staged ? load(tile, own.add(feature)) : load(Region.global(ROWS, key.type), own.add(wide(feature)));
    }

    private void walk(Node tree, Node slot) {
        List<Variable> ofTree = code.load(TREES, tree.mul(Forest.FIELDS), Forest.FIELDS);
        Variable node = code.variable(ofTree.get(Forest.ROOT));
        List<Variable> fields = code.load(NODES, node.mul(Forest.FIELDS), Forest.FIELDS);
        Variable level = code.variable(integer(0));
        code.rolledLoop(level, ofTree.get(Forest.DEPTH), integer(1), () -> {
            code.set(node, fields.get(Forest.LEFT).add(turn(node, fields)));
            List<Variable> next = code.load(NODES, node.mul(Forest.FIELDS), Forest.FIELDS);
            for (int field = 0; field < Forest.FIELDS; field++) {
                code.set(fields.get(field), next.get(field));
            }
            code.set(level, fields.get(Forest.LEFT).isEqual(node).select(ofTree.get(Forest.DEPTH), level));
        });
        if (key.leaves == Leaves.VECTOR) {
            code.store(found, slot, List.of(fields.get(Forest.VALUE)));
            return;
        }
        Variable weight = code.variable(Node.constant(Type.F64, 0));
        code.when(
                ofTree.get(Forest.WIDTH).isGreater(0), () -> code.set(weight, load(WEIGHTS, fields.get(Forest.VALUE))));
        if (key.leaves == Leaves.LINEAR) {
            Node list = code.compute(fields.get(Forest.RULE).shiftRight(1));
            code.when(list.isGreater(0), () -> applyLinear(weight, list, fields.get(Forest.VALUE)));
        }
        code.store(found, slot, List.of(weight));
    }

    /** 1 if the row goes right at a split, and else 0. */
    private Node turn(Node node, List<Variable> fields) {
        Node value = value(fields.get(Forest.FEATURE));
        Node threshold = key.type == Type.F32 ? fields.get(Forest.VALUE).bitcast(Type.F32) : load(THRESHOLDS, node);
        Variable turn = code.variable(value.isAtMost(threshold).select(integer(0), integer(1)));
        if (key.sets) {
            Node list = code.compute(fields.get(Forest.RULE).shiftRight(1));
            code.when(list.isGreater(0), () -> testSet(turn, list, value));
        }
        return value.isNaN().select(fields.get(Forest.RULE).and(1), turn);
    }

    /** Adding the power of two whose ulp is 1 leaves a small integer in the low bits, and rounds any other value. */
    private void testSet(Variable turn, Node list, Node value) {
        Node unit = value.like(key.type == Type.F32 ? 0x1p23 : 0x1p52);
        Node sum = code.compute(value.add(unit));
        Node category = code.compute(sum.bits().convert(Type.I32).and(Forest.MAX_CATEGORIES - 1));
        Node word = code.compute(category.shiftRight(5));
        Node isListed = sum.sub(unit)
                .isEqual(value)
                .and(value.isGreater(-1))
                .and(value.isLess(Forest.MAX_CATEGORIES))
                .and(word.isLess(load(LISTS, list)));
        code.set(turn, integer(1));
        code.when(isListed, () -> {
            Node bits = load(LISTS, list.add(word).add(1));
            code.set(
                    turn,
                    bits.apply(Op.SHIFT_RIGHT, category.and(Integer.SIZE - 1))
                            .and(1)
                            .xor(integer(1)));
        });
    }

    /** Replaces a leaf's weight for rows that lack a feature with its linear function, if the row lacks none. */
    private void applyLinear(Variable weight, Node list, Node firstWeight) {
        Variable sum = code.variable(load(WEIGHTS, firstWeight.add(1)));
        Variable missing = code.variable(integer(0));
        code.rolledLoop(load(LISTS, list), term -> {
            Node value = value(load(LISTS, list.add(term).add(1)));
            code.set(missing, value.isNaN().select(integer(1), missing));
            code.set(sum, sum.add(load(WEIGHTS, firstWeight.add(term).add(2)).mul(value.convert(Type.F64))));
        });
        code.set(weight, missing.isEqual(0).select(sum, weight));
    }

    /**
     * Adds a round's weights to one output's total. Between rounds the total is in global memory, and only this thread
     * reads it.
     */
    private void combine(Node output, Node firstTree, Node count) {
        Node place = code.compute(code.word(1, Type.I64)
                .add(wide(firstRow.add(row)).mul(wide(outputs)))
                .add(wide(output)));
        Type type = key.aggregate.type;
        Variable total = code.variable(Node.constant(type, key.aggregate.identity));
        code.when(
                firstTree.isGreater(0),
                () -> code.set(total, load(TOTALS, place).convert(type)));
        Variable tree = code.variable(integer(0));
        code.loop(tree, count, integer(1), () -> {
            List<Variable> range =
                    code.load(TREES, firstTree.add(tree).mul(Forest.FIELDS).add(Forest.FIRST_OUTPUT), 2);
            Node position = code.compute(output.sub(range.getFirst()));
            Node counts = position.isGreater(-1).and(position.isLess(range.getLast()));
            Node ofLeaf = load(found, tree.apply(Op.SHIFT_LEFT, shift).add(row));
            if (key.leaves == Leaves.VECTOR) {
                code.when(
                        counts,
                        () -> code.set(
                                total,
                                total.apply(
                                        key.aggregate.op,
                                        load(WEIGHTS, ofLeaf.add(position)).convert(type))));
            } else {
                code.set(total, counts.select(total.apply(key.aggregate.op, ofLeaf.convert(type)), total));
            }
        });
        code.store(TOTALS, place, List.of(StoredValues.canonical(total.convert(Type.F64))));
    }
}
