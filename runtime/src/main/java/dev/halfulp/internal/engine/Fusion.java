package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Takes expressions apart into their {@link KernelKey}, their buffers and their numbers. This runs on every call. */
@SuppressWarnings("EnumOrdinal") // The code never leaves the process.
final class Fusion {
    private static final int MAX_OPERATIONS = 1024;
    private static final int MAX_BUFFERS = 64;

    /** A function may be thousands of instructions, all of which a GPU's compiler is given. */
    private static final int MAX_FUNCTIONS = 128;

    /** One of a kernel's arrays. That of the sums of {@link #product} has no buffer. */
    record Array(Storage buffer, Access access, long stride) {}

    /** In the order of the kernel's arrays. */
    final List<Array> arrays = new ArrayList<>(4);

    /** The product whose epilogue this is, or null. */
    Product product;

    /** Which array stands for its sums. */
    int productInput;

    private final Evaluation evaluation;
    private final boolean takesProduct;

    /** Where each expression is among the values. One of numbers alone may be there once for each type. */
    private final IdentityHashMap<Value, Integer> positions = new IdentityHashMap<>(4);

    /** An operation that waits for its operands. Visits keep their own stack, so that a long chain fits any thread's. */
    private static final class Pending {
        final Pending user;
        final Operation operation;
        final Type type;
        final int[] operands;
        int done;

        Pending(Pending user, Operation operation, Type type) {
            this.user = user;
            this.operation = operation;
            this.type = type;
            this.operands = new int[operation.operands.length];
        }
    }

    /** The type of each value. */
    private Type[] types = new Type[8];

    private int[] code = new int[24];
    private int codeLength;
    private long[] scalars = new long[4];
    private int scalarCount;
    private int values;
    private int operations;
    private int functions;

    /** Only a map can be the epilogue of a product. */
    Fusion(Evaluation evaluation, Goal goal) {
        this.evaluation = evaluation;
        this.takesProduct = goal == Goal.STORE;
    }

    /** Reads the product's sums from a buffer after all. */
    void readProductFrom(Storage sums) {
        arrays.set(productInput, new Array(sums, Access.DENSE, 0));
        product = null;
    }

    /** Adds a result. Numbers that meet no buffer take the given type. */
    void addResult(Value value, Type type) {
        int position = visit(value, type);
        emit(KernelKey.RESULT, position);
    }

    void addIndices(Storage indices, Access access) {
        addInput(indices, indices.type, access, 0);
        add(indices, indices.type);
    }

    /** Adds an array that the kernel writes, after all inputs. */
    void addTarget(Storage target) {
        addArray(new Array(target, Access.DENSE, 0));
    }

    KernelKey key(Goal goal, Span span) {
        return new KernelKey(goal, span, Arrays.copyOf(code, codeLength));
    }

    /** The bits of each number. The array may be longer than their count. */
    long[] scalars() {
        return scalars;
    }

    /** Adds an expression after its operands, and gives its position. */
    private int visit(Value root, Type context) {
        Pending pending = null;
        Value next = root;
        while (true) {
            Type type = next.type != null ? next.type : pending != null ? pending.type : context;
            Integer known = positions.get(next);
            boolean added = known != null && types[known] == type;
            if (!added && next instanceof Operation operation) {
                count(operation);
                pending = new Pending(pending, operation, type);
            } else {
                int position = added ? known : addLeaf(next, type);
                for (; pending != null && pending.done == pending.operands.length - 1; pending = pending.user) {
                    pending.operands[pending.done] = position;
                    position = addOperation(pending);
                }
                if (pending == null) {
                    return position;
                }
                pending.operands[pending.done++] = position;
            }
            next = pending.operation.operands[pending.done];
        }
    }

    private int addLeaf(Value leaf, Type type) {
        switch (leaf) {
            case Literal literal -> addNumber(literal.value, type);
            case View view -> {
                Storage source = evaluation.stored(view.source);
                if (view.indices != null) {
                    addIndices(
                            view.indices.storage,
                            switch (view.access) {
                                case GATHERED_ROWS -> Access.PER_ROW;
                                case GATHERED_COLUMNS -> Access.PER_COLUMN;
                                default -> Access.DENSE;
                            });
                }
                addInput(source, type, view.access, view.stride);
            }
            case Transposed transposed -> {
                // Element (i, j) lies at i plus j rows of the source.
                Storage source = evaluation.stored(transposed.source, transposed.before);
                addIndices(evaluation.rowStarts(transposed.before), Access.PER_COLUMN);
                addInput(source, type, Access.GATHERED_COLUMNS, 1);
            }
            case Product sums
            when takesProduct && product == null && sums.depth > 0 -> {
                product = sums;
                productInput = arrays.size();
                addInput(null, type, Access.DENSE, 0);
            }
            default -> addInput(evaluation.stored(leaf), type, Access.DENSE, 0);
        }
        return add(leaf, type);
    }

    private int add(Value value, Type type) {
        if (values == types.length) {
            types = Arrays.copyOf(types, 2 * values);
        }
        types[values] = type;
        positions.put(value, values);
        return values++;
    }

    private void addInput(Storage buffer, Type type, Access access, long stride) {
        addArray(new Array(buffer, access, stride));
        emit(KernelKey.BUFFER, type.ordinal());
        emit(access.ordinal());
    }

    private void addArray(Array array) {
        if (arrays.size() == MAX_BUFFERS) {
            throw tooLarge(MAX_BUFFERS + " buffers");
        }
        arrays.add(array);
    }

    private void addNumber(double value, Type type) {
        if (scalarCount == scalars.length) {
            scalars = Arrays.copyOf(scalars, 2 * scalarCount);
        }
        scalars[scalarCount++] = type.encode(Double.isNaN(value) ? Double.NaN : value);
        emit(KernelKey.NUMBER, type.ordinal());
    }

    /** Operations are counted on the way down, so that the limit bounds the walk too. */
    private void count(Operation operation) {
        if (++operations > MAX_OPERATIONS) {
            throw tooLarge(MAX_OPERATIONS + " operations");
        } else if (operation.operator == Operator.FUNCTION && ++functions > MAX_FUNCTIONS) {
            throw tooLarge(MAX_FUNCTIONS + " functions such as log");
        }
        evaluation.descend(1);
    }

    private int addOperation(Pending ready) {
        evaluation.descend(-1);
        emit(ready.operation.operator.ordinal(), ready.type.ordinal());
        emit(ready.operation.detail, ready.operands.length);
        for (int operand : ready.operands) {
            emit(operand);
        }
        return add(ready.operation, ready.type);
    }

    private void emit(int first, int second) {
        emit(first);
        emit(second);
    }

    private void emit(int word) {
        if (codeLength == code.length) {
            code = Arrays.copyOf(code, 2 * codeLength);
        }
        code[codeLength++] = word;
    }

    static IllegalArgumentException tooLarge(String limit) {
        return new IllegalArgumentException("an expression may have at most " + limit + "; compute it in parts");
    }
}
