package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Writes a map: a loop over several vectors at a time, and one over single vectors under a mask for the rest of a row. */
final class MapLoop {
    /** With more operations than this, a second vector would only push the loop out of the processor's caches. */
    private static final int LONG_BODY = 512;

    /** A body of this many operations or so is a function or two: a chain too long for the processor to overlap two steps. */
    private static final int SHORTEST_FUNCTION = 16;

    private static final int LONGEST_FUNCTION = 80;

    /** With more values alive than this, four vectors lose more to spills than they gain. */
    private static final int MOST_PRESSURE = 13;

    private static final int MANY_REGISTERS = 32;

    /** With vectors this narrow a short body takes four to outweigh the loop. A function's constants need registers, so it gets two. */
    private static final int NARROW_BYTES = 16;

    /** More inputs than this are the taps of a window. They overlap, and their loads leave no time for prefetches. */
    private static final int MOST_STREAMS = 16;

    private MapLoop() {}

    static Procedure emit(Assembler code, Routine source, BitSet perRow) {
        Routine routine = Lowering.prepare(source);
        int arrays = routine.inputs().size() + routine.outputs().size();
        var procedure = new Procedure(code, arrays, routine.scalars().size(), arrays);
        int lanes = code.lanes();
        int vectors = vectors(routine, code);
        var end = new Label();
        Label row = procedure.beginRows(routine.scalars());
        Label[] steps = procedure.beginSteps(vectors * lanes);
        if (routine.inputs().size() <= MOST_STREAMS) {
            procedure.prefetch(routine.inputs(), perRow, vectors * lanes);
        }
        body(procedure, routine, perRow, vectors, false);
        procedure.endSteps(steps, vectors * lanes, end);
        Label tail = code.here();
        body(procedure, routine, perRow, 1, true);
        code.apply(Arithmetic.ADD, procedure.index, lanes);
        code.apply(Arithmetic.ADD, procedure.overrun, lanes);
        code.jump(Jump.JL, tail);
        code.bind(end);
        procedure.endRows(row);
        return procedure;
    }

    /** Every load comes before the first store, since an output may be an input too. */
    private static void body(Procedure procedure, Routine routine, BitSet perRow, int vectors, boolean tail) {
        Block block = procedure.newBlock();
        var elements = new Elements(block, perRow, vectors, 0, tail);
        Value[][] outputs = new Lowering(block, vectors, elements).lower(routine);
        for (int k = 0; k < outputs.length; k++) {
            elements.store(routine.inputs().size() + k, routine.outputs().get(k).type(), outputs[k]);
        }
        block.assemble(0);
    }

    /** Two registers of each value overlap well. A function's chain takes four to fill the processor, where there is room for them. */
    private static int vectors(Routine routine, Assembler code) {
        var census = new Census();
        int pressure = CriticalPath.pressure(Graphs.inOrder(routine.outputs(), census));
        if (census.operations > LONG_BODY) {
            return 1;
        }
        if (code.vectorBytes == NARROW_BYTES) {
            return (census.operations < SHORTEST_FUNCTION ? 4 : 2) / (census.wide ? 2 : 1);
        }
        boolean isFunction = census.operations >= SHORTEST_FUNCTION && census.operations <= LONGEST_FUNCTION;
        boolean hasRoom = code.registers >= MANY_REGISTERS && Math.max(pressure, census.pressure) <= MOST_PRESSURE;
        return (isFunction && hasRoom ? 4 : 2) / (census.wide ? 2 : 1);
    }

    /** Counts the operations of the common path, those of functions included, as a walk asks it for each node's operands. */
    private static final class Census implements Function<Node, List<Node>> {
        int operations;
        boolean wide;

        /** The highest of any function. */
        int pressure;

        @Override
        public List<Node> apply(Node node) {
            operations += node instanceof Node.Apply ? 1 : 0;
            wide |= node.type().bytes() == Long.BYTES;
            if (node instanceof Node.Call call && operations <= LONG_BODY) {
                List<Node> nodes = Graphs.inOrder(call.function().outputs(), this);
                pressure = Math.max(pressure, CriticalPath.pressure(CriticalPath.order(nodes)));
            }
            return node.commonOperands();
        }
    }
}
