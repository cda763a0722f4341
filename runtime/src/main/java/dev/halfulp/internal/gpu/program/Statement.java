package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** A step of one thread. Every operand is a {@link Variable} or a {@link Node.Constant}. */
public sealed interface Statement {
    /** Sets a variable to an operand, or to one operation on operands. */
    record Assign(Variable target, Node value) implements Statement {}

    /** One operation on pairs: the targets and each operand are two values. */
    record Paired(List<Variable> targets, Op op, List<List<Variable>> operands) implements Statement {}

    /** Reads a 64-bit parameter. */
    record ReadWord(Variable target, int word) implements Statement {}

    /** Reads a value that the hardware supplies. */
    record Query(Variable target, Builtin builtin) implements Statement {}

    /** Reads neighbouring elements in one access of at most 16 bytes, which must be aligned to its size. The displacement is added to the index. */
    record Load(List<Variable> targets, Region region, Node index, int displacement) implements Statement {}

    /** Reads every column of a table's row, which must be within the table. */
    record LoadRow(List<Variable> targets, Table table, Node row) implements Statement {}

    /** Writes elements as {@link Load} reads them. */
    record Store(Region region, Node index, int displacement, List<Variable> values) implements Statement {}

    /** Joins a value to an i32 in memory, by {@code ADD} or {@code MAX}, in one step for all threads. The target gets what was there. */
    record Atomic(Variable target, Op op, Region region, Node index, Node value) implements Statement {}

    /** Adds the four products of the signed bytes of two i32s to a third. */
    record ByteDot(Variable sum, Variable left, Variable right) implements Statement {}

    /** Adds this thread's share of the product of two matrices of bytes to its sums. All of the wave must take part. */
    record MatrixProduct(MatrixUnit unit, List<Variable> sums, List<Variable> first, List<Variable> second)
            implements Statement {}

    /** Reads a value of the thread whose index differs in the bit {@code distance}. All of the warp must take part. */
    record Shuffle(Variable target, Variable value, int distance) implements Statement {}

    /** Waits for the whole work-group, and makes its writes to shared memory visible. */
    record Barrier() implements Statement {}

    record If(Node condition, List<Statement> then, List<Statement> otherwise) implements Statement {}

    /** Runs the test, and then the body and itself again if the condition holds. */
    record While(List<Statement> test, Node condition, List<Statement> body, boolean mayUnroll) implements Statement {}

    /** The values of {@link Query}. */
    enum Builtin {
        /** The thread's index in its work-group. */
        THREAD(Type.I32),
        GROUP(Type.I32),
        GROUP_COUNT(Type.I32),
        /** The cycle counter, of which {@code Wave.clockBits} count. */
        CLOCK(Type.I64);

        final Type type;

        Builtin(Type type) {
            this.type = type;
        }
    }
}
