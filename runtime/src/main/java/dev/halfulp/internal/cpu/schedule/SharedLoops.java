package dev.halfulp.internal.cpu.schedule;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The loops that depend on no expression. They are few, so a device keeps each from its first use on. */
final class SharedLoops {
    final Emitter emitter;
    private final Map<List<Object>, Loop> loops = new ConcurrentHashMap<>();

    SharedLoops(Emitter emitter) {
        this.emitter = emitter;
    }

    Invocation move(Move move, Type type) {
        return move(move, type, Type.I32);
    }

    Invocation move(Move move, Type type, Type indexType) {
        List<Object> key = List.of(move, type, indexType);
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.move(move, type, indexType))).newInvocation();
    }

    Invocation tile(Tile tile) {
        List<Object> key = List.of(tile.order(), tile.type(), tile.rows(), tile.vectors());
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.tile(tile))).newInvocation();
    }

    /** Takes a name that stands for the routine, with its inputs and outputs, and for which inputs are per row. */
    Invocation map(String name, Routine routine, BitSet perRow) {
        List<Object> key = List.of(name, routine.arrayTypes());
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.map(routine, perRow))).newInvocation();
    }

    /** The same for a routine that the emitter fuses. */
    Invocation fold(String name, Routine routine, BitSet perRow) {
        List<Object> key = List.of(name, routine.arrayTypes());
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.fold(routine, perRow))).newInvocation();
    }

    /** The fold of terms that lie in memory: one array, or two to multiply. */
    Invocation foldOfArrays(Type type, int arrays) {
        var terms = new ArrayList<Node>();
        for (int slot = 0; slot < arrays; slot++) {
            terms.add(new Node.Input(type, slot));
        }
        return fold("fold of arrays", new Routine(Collections.nCopies(arrays, type), List.of(), terms), new BitSet());
    }

    /** A copy that may change the type. */
    Invocation convert(Type from, Type to) {
        return from == to
                ? move(Move.COPY, from)
                : map(
                        "convert",
                        new Routine(List.of(from), List.of(), List.of(new Node.Input(from, 0).convert(to))),
                        new BitSet());
    }

    /** The sums of two arrays of floats, or the maxima of two of integers. */
    Invocation combine(Type type) {
        Node combined = Kernel.accumulate(new Node.Input(type, 0), List.of(new Node.Input(type, 1)));
        return map("combine", new Routine(List.of(type, type), List.of(), List.of(combined)), new BitSet());
    }

    /** Fills an array with a scalar. */
    Invocation fill(Type type) {
        return map("fill", new Routine(List.of(), List.of(type), List.of(new Node.Scalar(type, 0))), new BitSet());
    }

    private Loop keep(List<Object> key, Loop made) {
        Loop earlier = loops.putIfAbsent(key, made);
        return earlier != null ? earlier : made;
    }
}
