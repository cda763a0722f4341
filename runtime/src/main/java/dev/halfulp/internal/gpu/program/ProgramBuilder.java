package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.ir.FloatMinMax;
import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.HalfArithmetic;
import dev.halfulp.internal.ir.Linearizer;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds a {@link Program} statement by statement, flattening the expressions that it is given. */
public final class ProgramBuilder {
    /** The widest access of a thread. */
    public static final int ACCESS_BYTES = 16;

    private static final int WARP = 32;
    private static final int MAX_DISPLACEMENT = 1 << 16;

    /** OpenCL promises only 1,024 bytes of parameters, and pointers need their share. */
    private static final int MAX_WORDS_BY_VALUE = 48;

    public final Dialect dialect;

    private final int groupSize;
    private final int pointers;
    private final int words;
    private final List<Variable> variables = new ArrayList<>();
    private final List<Region> regions = new ArrayList<>();
    private final Map<String, Table> tables = new LinkedHashMap<>();
    private final Set<ForeignFunction> foreign = new LinkedHashSet<>();
    private final Map<List<Type>, List<Region>> exchanges = new HashMap<>();
    private boolean prefersRegisters;
    private List<Statement> current = new ArrayList<>();

    public ProgramBuilder(Dialect dialect, int groupSize, int pointers, int words) {
        this.dialect = dialect;
        this.groupSize = groupSize;
        this.pointers = pointers;
        this.words = words;
    }

    /** Where words cannot go by value, they lie in an array behind one more pointer. */
    private boolean wordsInMemory() {
        return dialect.fixedArguments() || words > MAX_WORDS_BY_VALUE;
    }

    /** See {@link Program#prefersRegisters}. */
    public void preferRegisters() {
        prefersRegisters = true;
    }

    public Program build(String name) {
        return new Program(
                name,
                groupSize,
                prefersRegisters,
                wordsInMemory() ? pointers + 1 : pointers,
                wordsInMemory() ? 0 : words,
                List.copyOf(variables),
                List.copyOf(regions),
                List.copyOf(tables.values()),
                List.copyOf(foreign),
                List.copyOf(current));
    }

    public static Node integer(int value) {
        return Node.constant(Type.I32, value);
    }

    /** One of the launch's words, as the value of a type whose bits it holds. */
    public Node word(int index, Type type) {
        Variable word;
        if (wordsInMemory()) {
            word = load(Region.global(pointers, Type.I64), integer(index), 1).getFirst();
        } else {
            word = fresh(Type.I64);
            current.add(new Statement.ReadWord(word, index));
        }
        Node bits = word.convert(type.bitsType());
        return compute(type.isByte() ? bits.convert(type) : bits.bitcast(type));
    }

    public Variable query(Statement.Builtin builtin) {
        Variable target = fresh(builtin.type);
        current.add(new Statement.Query(target, builtin));
        return target;
    }

    /** The thread's index in the whole launch. */
    public Node globalThread() {
        return compute(query(Statement.Builtin.GROUP).mul(groupSize).add(query(Statement.Builtin.THREAD)));
    }

    /**
     * Emits a value's computation here. The result does not follow later assignments, unless the value is a bare
     * variable.
     */
    public Node compute(Node value) {
        return compute(List.of(value)).getFirst();
    }

    public List<Node> compute(List<Node> values) {
        List<Node> inlined = Graphs.rewrite(
                values,
                node -> node instanceof Node.Call call
                        ? SpecialPaths.separate(call.function().inlined())
                                .bind(call.operands(), List.of())
                                .getFirst()
                        : node);
        List<Node> lowered = Graphs.rewrite(Graphs.rewrite(inlined, HalfArithmetic::lower), FloatMinMax::lower);
        return new Flattener().linearize(lowered);
    }

    /** Applies an operation that the dialect has for pairs. */
    public List<Node> paired(Op op, List<List<Node>> operands) {
        List<List<Variable>> sources = operands.stream()
                .map(pair -> pair.stream().map(this::inVariable).toList())
                .toList();
        List<Variable> targets =
                sources.getFirst().stream().map(source -> fresh(source.type())).toList();
        current.add(new Statement.Paired(targets, op, sources));
        return List.copyOf(targets);
    }

    /** A new variable with a first value. */
    public Variable variable(Node value) {
        Variable target = fresh(value.type());
        set(target, value);
        return target;
    }

    public void set(Variable target, Node value) {
        Node operand = compute(value);
        current.add(new Statement.Assign(target, operand));
    }

    /** Reads neighbouring elements in as few accesses as can be. */
    public List<Variable> load(Region region, Node index, int count) {
        List<Variable> targets =
                Stream.generate(() -> fresh(region.type())).limit(count).toList();
        int step = ACCESS_BYTES / region.type().bytes();
        Place place = place(index);
        for (int from = 0; from < count; from += step) {
            current.add(new Statement.Load(
                    targets.subList(from, Math.min(count, from + step)),
                    region,
                    place.base(),
                    place.displacement() + from));
        }
        return targets;
    }

    /** Writes neighbouring elements in as few accesses as can be. */
    public void store(Region region, Node index, List<? extends Node> values) {
        int step = ACCESS_BYTES / region.type().bytes();
        Place place = place(index);
        for (int from = 0; from < values.size(); from += step) {
            List<Variable> sources = values.subList(from, Math.min(values.size(), from + step)).stream()
                    .map(this::inVariable)
                    .toList();
            current.add(new Statement.Store(region, place.base(), place.displacement() + from, sources));
        }
    }

    /** Emits a {@link Statement.Atomic}, and gives the value that was in memory before it. */
    public Variable atomic(Op op, Region region, Node index, Node value) {
        Variable before = fresh(Type.I32);
        Statement statement = new Statement.Atomic(before, op, region, compute(index), compute(value));
        current.add(statement);
        return before;
    }

    /** An i32 in shared memory that starts from zero. Every thread of the group must get here. */
    public Region counter() {
        Region counter = region(Region.Space.SHARED, Type.I32, 1);
        when(query(Statement.Builtin.THREAD).isEqual(0), () -> store(counter, integer(0), List.of(integer(0))));
        barrier();
        return counter;
    }

    /**
     * Adds the four products of the signed bytes of two i32s to a sum, with {@link Statement.ByteDot} if the dialect
     * has it.
     */
    public void addByteProducts(Variable sum, Node left, Node right) {
        if (dialect.byteDots()) {
            Statement statement = new Statement.ByteDot(sum, inVariable(left), inVariable(right));
            current.add(statement);
            return;
        }
        int top = Integer.SIZE - Byte.SIZE;
        for (int shift = 0; shift <= top; shift += Byte.SIZE) {
            set(
                    sum,
                    sum.add(left.shiftLeft(shift)
                            .shiftRight(top)
                            .mul(right.shiftLeft(shift).shiftRight(top))));
        }
    }

    /** Emits a {@link Statement.MatrixProduct}. */
    public void addMatrixProduct(MatrixUnit unit, List<Variable> sums, List<Variable> first, List<Variable> second) {
        current.add(new Statement.MatrixProduct(unit, sums, first, second));
    }

    private record Place(Node base, int displacement) {}

    /** Takes a small constant out of an index: an access adds it for free, and ptxas would compute each address anew. */
    private Place place(Node index) {
        return index instanceof Node.Apply sum
                        && sum.op() == Op.ADD
                        && sum.operands().getLast() instanceof Node.Constant constant
                        && constant.pattern() >= 0
                        && constant.pattern() < MAX_DISPLACEMENT
                ? new Place(compute(sum.operands().getFirst()), (int) constant.pattern())
                : new Place(compute(index), 0);
    }

    /** Waits for the whole work-group, and makes its writes to shared memory visible. */
    public void barrier() {
        current.add(new Statement.Barrier());
    }

    /** New variables that hold zero. */
    public List<Variable> zeros(Type type, int count) {
        return Stream.generate(() -> variable(Node.constant(type, 0)))
                .limit(count)
                .toList();
    }

    /** The quotient of two integers that are not negative, rounded up. */
    public Node ceilDiv(Node dividend, int divisor) {
        return compute(dividend.add(divisor - 1).div(integer(divisor)));
    }

    public void when(Node condition, Runnable then) {
        when(condition, then, () -> {});
    }

    public void when(Node condition, Runnable then, Runnable otherwise) {
        Node test = compute(condition);
        Statement statement = new Statement.If(test, block(then), block(otherwise));
        current.add(statement);
    }

    /** Runs a body and steps the counter, for as long as it is below the end. */
    public void loop(Variable counter, Node end, Node step, Runnable body) {
        loop(counter, end, step, true, body);
    }

    /**
     * A loop that takes {@code atOnce} steps at a time while that many remain, and then single steps. The body is told
     * how many, so that it can have all their loads in flight, which ptxas would not arrange by itself.
     */
    public void unrolledLoop(Variable counter, Node end, int step, int atOnce, IntConsumer body) {
        if (atOnce > 1) {
            rolledLoop(
                    counter, compute(end.sub((atOnce - 1) * step)), integer(atOnce * step), () -> body.accept(atOnce));
        }
        loop(counter, end, integer(step), () -> body.accept(1));
    }

    /** A loop that steps the counter while it is below the end, and that no compiler is to unroll. */
    public void rolledLoop(Variable counter, Node end, Node step, Runnable body) {
        loop(counter, end, step, false, body);
    }

    /** A loop from 0 to the end in steps of 1, which no compiler is to unroll. */
    public void rolledLoop(Node end, Consumer<Node> body) {
        Variable counter = variable(integer(0));
        loop(counter, end, integer(1), false, () -> body.accept(counter));
    }

    private void loop(Variable counter, Node end, Node step, boolean mayUnroll, Runnable body) {
        Variable condition = fresh(Type.BOOL);
        List<Statement> test = block(() -> set(condition, counter.isLess(end)));
        List<Statement> steps = block(() -> {
            body.run();
            set(counter, counter.add(step));
        });
        current.add(new Statement.While(test, condition, steps, mayUnroll));
    }

    /**
     * A butterfly exchange: gives the values of the thread whose index is this one's XOR {@code distance}, a power of
     * two. Every thread of the group must get here.
     */
    public List<Variable> fromPartner(List<Variable> values, int distance) {
        var received = new ArrayList<Variable>();
        if (dialect.shuffles() && distance < WARP) {
            for (Variable value : values) {
                received.add(fresh(value.type()));
                current.add(new Statement.Shuffle(received.getLast(), value, distance));
            }
            return received;
        }
        List<Region> slots = exchanges.computeIfAbsent(
                values.stream().map(Node::type).toList(),
                types -> types.stream()
                        .map(type -> region(Region.Space.SHARED, type, groupSize))
                        .toList());
        Variable thread = query(Statement.Builtin.THREAD);
        for (int k = 0; k < values.size(); k++) {
            store(slots.get(k), thread, List.of(values.get(k)));
        }
        current.add(new Statement.Barrier());
        Node partner = compute(thread.xor(integer(distance)));
        slots.forEach(slot -> received.addAll(load(slot, partner, 1)));
        current.add(new Statement.Barrier());
        return received;
    }

    /** The value as the first thread has it. Every thread of the group must get here. */
    public Variable fromFirstThread(Variable value) {
        Region slot = region(Region.Space.SHARED, value.type(), 1);
        when(query(Statement.Builtin.THREAD).isEqual(0), () -> store(slot, integer(0), List.of(value)));
        current.add(new Statement.Barrier());
        Variable received = load(slot, integer(0), 1).getFirst();
        current.add(new Statement.Barrier());
        return received;
    }

    public Region region(Region.Space space, Type type, int length) {
        regions.add(new Region(space, regions.size(), type, length));
        return regions.getLast();
    }

    public Variable inVariable(Node value) {
        Node operand = compute(value);
        return operand instanceof Variable variable ? variable : variable(operand);
    }

    private Variable fresh(Type type) {
        variables.add(new Variable(type, variables.size()));
        return variables.getLast();
    }

    private List<Statement> block(Runnable statements) {
        List<Statement> outer = current;
        current = new ArrayList<>();
        statements.run();
        List<Statement> inner = List.copyOf(current);
        current = outer;
        return inner;
    }

    /** Gives each operation a variable of its own. */
    private final class Flattener extends Linearizer<Node> {
        /** The table rows that have been loaded on the way here, by the table's name and the row. */
        private Map<List<Object>, List<Variable>> rows = new HashMap<>();

        @Override
        protected Node emit(Node node, List<Node> operands) {
            if (operands.isEmpty()) {
                return node;
            }
            Node value = Graphs.withOperands(node, operands);
            if (value instanceof Node.Lookup lookup) {
                return rows.computeIfAbsent(List.of(lookup.table().name(), lookup.row()), _ -> loadRow(lookup))
                        .get(lookup.column());
            } else if (value instanceof Node.Foreign call) {
                foreign.add(call.function());
            }
            Variable target = fresh(node.type());
            current.add(new Statement.Assign(target, value));
            return target;
        }

        @Override
        protected Node branch(Type type, Node condition, Node usual, Supplier<Node> exception) {
            Variable result = variable(usual);
            when(condition, () -> setInBranch(result, exception));
            return result;
        }

        @Override
        protected Node fork(Type type, Node condition, Supplier<Node> usual, Supplier<Node> exception) {
            Variable result = fresh(type);
            when(condition, () -> setInBranch(result, exception), () -> setInBranch(result, usual));
            return result;
        }

        private void setInBranch(Variable result, Supplier<Node> value) {
            var outside = new HashMap<>(rows);
            set(result, value.get());
            rows = outside;
        }

        private List<Variable> loadRow(Node.Lookup lookup) {
            Table table = lookup.table();
            tables.put(table.name(), table);
            Node row = compute(lookup.row().and(table.rows() - 1));
            List<Variable> columns = Stream.generate(() -> fresh(table.type()))
                    .limit(table.columns().size())
                    .toList();
            current.add(new Statement.LoadRow(columns, table, row));
            return columns;
        }
    }
}
