package dev.halfulp;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Takes expressions apart into their {@link Shape}, their buffers and their numbers. This runs on every call. */
@SuppressWarnings("EnumOrdinal") // The code never leaves the process.
final class Fusion {
    private static final int MAX_OPERATIONS = 1024;
    private static final int MAX_BUFFERS = 64;

    /** A function may be thousands of instructions, all of which a GPU's compiler is given. */
    private static final int MAX_FUNCTIONS = 128;

    /** One of a kernel's arrays. */
    record Array(Buffer buffer, Access access, long stride) {}

    /** In the order of the kernel's arrays. */
    final List<Array> arrays = new ArrayList<>(4);

    private final Evaluation evaluation;

    /** For each expression, its position among the values times 4, plus the type that it was given. */
    private final IdentityHashMap<Expr, Integer> positions = new IdentityHashMap<>(4);

    private int[] code = new int[24];
    private int codeLength;
    private long[] scalars = new long[4];
    private int scalarCount;
    private int values;
    private int operations;
    private int functions;

    Fusion(Evaluation evaluation) {
        this.evaluation = evaluation;
    }

    /** Adds a result. Numbers that meet no buffer take the given type. */
    void addResult(Expr value, DType dtype) {
        int position = visit(value, dtype);
        emit(Shape.RESULT, position);
    }

    void addIndices(Indices indices, Access access) {
        addInput(indices.storage, Type.of(indices.storage.dtype).bitsType(), access, 0);
        values++;
    }

    /** Adds an array that the kernel writes, after all inputs. */
    void addTarget(Buffer target) {
        addArray(new Array(target, Access.DENSE, 0));
    }

    Shape shape(Goal goal, Kernel.Span span) {
        return new Shape(goal, span, Arrays.copyOf(code, codeLength));
    }

    /** The bits of each number. The array may be longer than their count. */
    long[] scalars() {
        return scalars;
    }

    private int visit(Expr expr, DType context) {
        DType dtype = expr.dtype != null ? expr.dtype : context;
        Integer known = positions.get(expr);
        if (known != null && known % 4 == dtype.ordinal()) {
            return known / 4;
        }
        Type type = Type.of(dtype);
        switch (expr) {
            case Literal literal -> addNumber(literal.value, type);
            case Operation operation -> addOperation(operation, dtype);
            case View view -> {
                Buffer source = evaluation.stored(view.source);
                if (view.indices != null) {
                    addIndices(view.indices, view.access == Access.GATHERED ? Access.DENSE : Access.PER_COLUMN);
                }
                addInput(source, type, view.access, view.stride);
            }
            default -> addInput(evaluation.stored(expr), type, Access.DENSE, 0);
        }
        positions.put(expr, 4 * values + dtype.ordinal());
        return values++;
    }

    private void addInput(Buffer buffer, Type type, Access access, long stride) {
        addArray(new Array(buffer, access, stride));
        emit(Shape.BUFFER, type.ordinal());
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
        emit(Shape.NUMBER, type.ordinal());
    }

    private void addOperation(Operation operation, DType dtype) {
        // Counted on the way down, so that the limit bounds the recursion too.
        if (++operations > MAX_OPERATIONS) {
            throw tooLarge(MAX_OPERATIONS + " operations");
        } else if (operation.operator == Operator.FUNCTION && ++functions > MAX_FUNCTIONS) {
            throw tooLarge(MAX_FUNCTIONS + " functions such as log");
        }
        evaluation.descend(1);
        var operands = new int[operation.operands.length];
        for (int k = 0; k < operands.length; k++) {
            operands[k] = visit(operation.operands[k], dtype);
        }
        evaluation.descend(-1);
        emit(operation.operator.ordinal(), Type.of(dtype).ordinal());
        emit(operation.detail, operands.length);
        for (int operand : operands) {
            emit(operand);
        }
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
