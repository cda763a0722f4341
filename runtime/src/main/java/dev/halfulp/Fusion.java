package dev.halfulp;

import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Takes an expression apart into its {@link Shape}, its buffers and its numbers. This runs on every call. */
@SuppressWarnings("EnumOrdinal") // The code never leaves the process.
final class Fusion {
    private static final int MAX_OPERATIONS = 1024;
    private static final int MAX_BUFFERS = 64;

    /** The distinct buffers, in the order of the kernel's inputs. */
    final List<Buffer> buffers = new ArrayList<>(4);

    private final DType dtype;
    private final IdentityHashMap<Expr, Integer> positions = new IdentityHashMap<>(4);
    private int[] code = new int[16];
    private int codeLength;
    private long[] scalars = new long[4];
    private int scalarCount;
    private int operations;

    Fusion(Expr root, DType dtype) {
        this.dtype = dtype;
        visit(root);
    }

    Shape shape(Goal goal) {
        return new Shape(goal, Type.of(dtype), Arrays.copyOf(code, codeLength));
    }

    /** The bits of each number. The array may be longer than their count. */
    long[] scalars() {
        return scalars;
    }

    private int visit(Expr expr) {
        Integer known = positions.get(expr);
        if (known != null) {
            return known;
        }
        switch (expr) {
            case Buffer buffer -> add(buffer);
            case Literal literal -> add(literal);
            case Operation operation -> add(operation);
        }
        int position = positions.size();
        positions.put(expr, position);
        return position;
    }

    private void add(Buffer buffer) {
        if (buffers.size() == MAX_BUFFERS) {
            throw tooLarge(MAX_BUFFERS + " buffers");
        }
        buffers.add(buffer);
        emit(Shape.BUFFER);
    }

    private void add(Literal literal) {
        if (scalarCount == scalars.length) {
            scalars = Arrays.copyOf(scalars, 2 * scalarCount);
        }
        scalars[scalarCount++] = literal.bits(dtype);
        emit(Shape.NUMBER);
    }

    private void add(Operation operation) {
        // Counted on the way down, so that the limit bounds the recursion too.
        if (++operations > MAX_OPERATIONS) {
            throw tooLarge(MAX_OPERATIONS + " operations");
        }
        var operands = new int[operation.operands.length];
        for (int k = 0; k < operands.length; k++) {
            operands[k] = visit(operation.operands[k]);
        }
        emit(operation.operator.ordinal());
        for (int operand : operands) {
            emit(operand);
        }
    }

    private void emit(int word) {
        if (codeLength == code.length) {
            code = Arrays.copyOf(code, 2 * codeLength);
        }
        code[codeLength++] = word;
    }

    private static IllegalArgumentException tooLarge(String limit) {
        return new IllegalArgumentException("an expression may have at most " + limit + "; compute it in parts");
    }
}
