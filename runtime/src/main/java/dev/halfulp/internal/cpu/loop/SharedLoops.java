package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The loops that depend on no expression. They are few, so a device keeps each from its first use on. */
public final class SharedLoops {
    public final Emitter emitter;
    private final Map<List<Object>, Loop> loops = new ConcurrentHashMap<>();

    public SharedLoops(Emitter emitter) {
        this.emitter = emitter;
    }

    public Invocation move(Move move, Type type) {
        return move(move, type, Type.I32);
    }

    public Invocation move(Move move, Type type, Type indexType) {
        List<Object> key = List.of(move, type, indexType);
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.move(move, type, indexType))).newInvocation();
    }

    public Invocation transpose(Type type) {
        List<Object> key = List.of("transpose", type);
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.transpose(type))).newInvocation();
    }

    public Invocation columnChains(Type type) {
        List<Object> key = List.of("column chains", type);
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.columnChains(type))).newInvocation();
    }

    public Invocation tile(Tile tile) {
        List<Object> key = List.of(tile.order(), tile.type(), tile.rows(), tile.vectors());
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.tile(tile))).newInvocation();
    }

    public Invocation integerTile(IntegerTile tile) {
        List<Object> key = List.of(tile.words(), tile.rest());
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.integerTile(tile))).newInvocation();
    }

    public Invocation bounds(int queries) {
        List<Object> key = List.of("bounds", queries);
        Loop loop = loops.get(key);
        return (loop != null
                        ? loop
                        : keep(key, emitter.boundLoops().orElseThrow().loops().apply(queries)))
                .newInvocation();
    }

    public Optional<Invocation> trees(TreeLoop loop) {
        List<Object> key = List.of(loop);
        return Optional.ofNullable(find(key))
                .or(() -> emitter.treeLoop(loop).map(made -> keep(key, made).newInvocation()));
    }

    /** Takes a name that stands for the routine, with its inputs and outputs, and for which inputs are per row. */
    public Invocation map(String name, Routine routine, BitSet perRow) {
        List<Object> key = List.of(name, routine.arrayTypes());
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.map(routine, perRow))).newInvocation();
    }

    /** The fold of a routine that the emitter fuses. The name stands for the routine, and for which inputs are per row. */
    public Invocation fold(String name, Routine routine, BitSet perRow) {
        List<Object> key = List.of(name, routine.arrayTypes());
        Loop loop = loops.get(key);
        return (loop != null ? loop : keep(key, emitter.fold(routine, perRow))).newInvocation();
    }

    /** The fold of terms that lie in memory: one array, or two to multiply. */
    public Invocation foldOfArrays(Type type, int arrays) {
        var terms = new ArrayList<Node>();
        for (int slot = 0; slot < arrays; slot++) {
            terms.add(new Node.Input(type, slot));
        }
        return fold("fold of arrays", new Routine(Collections.nCopies(arrays, type), List.of(), terms), new BitSet());
    }

    /** A copy that may change the type. */
    public Invocation convert(Type from, Type to) {
        if (from == to) {
            return move(Move.COPY, from);
        }
        List<Object> key = List.of("convert", from, to);
        Invocation known = find(key);
        return known != null ? known : map(key, List.of(from), List.of(), new Node.Input(from, 0).convert(to));
    }

    /** The sums of two arrays of floats, or the maxima of two of integers. */
    public Invocation combine(Type type) {
        List<Object> key = List.of("combine", type);
        Invocation known = find(key);
        if (known != null) {
            return known;
        }
        Node combined = Kernel.accumulate(new Node.Input(type, 0), List.of(new Node.Input(type, 1)));
        return map(key, List.of(type, type), List.of(), combined);
    }

    /** Fills an array with a scalar. */
    public Invocation fill(Type type) {
        List<Object> key = List.of("fill", type);
        Invocation known = find(key);
        return known != null ? known : map(key, List.of(), List.of(type), new Node.Scalar(type, 0));
    }

    /** Adds some products to a row of chains. Its inputs are an element for each, a row for each, and the chains. */
    public Invocation chain(Type stored, int terms) {
        List<Object> key = List.of("chain", stored, terms);
        Invocation known = find(key);
        if (known != null) {
            return known;
        }
        Type type = stored.arithmetic();
        var inputs = new ArrayList<>(Collections.nCopies(2 * terms, stored));
        inputs.add(type);
        Node chain = new Node.Input(type, 2 * terms);
        for (int term = 0; term < terms; term++) {
            chain = new Node.Input(stored, term)
                    .convert(type)
                    .fma(new Node.Input(stored, terms + term).convert(type), chain);
        }
        var perRow = new BitSet();
        perRow.set(0, terms);
        return keep(key, emitter.map(new Routine(inputs, List.of(), List.of(chain)), perRow))
                .newInvocation();
    }

    private Invocation map(List<Object> key, List<Type> inputs, List<Type> scalars, Node output) {
        return keep(key, emitter.map(new Routine(inputs, scalars, List.of(output)), new BitSet()))
                .newInvocation();
    }

    private Invocation find(List<Object> key) {
        Loop loop = loops.get(key);
        return loop == null ? null : loop.newInvocation();
    }

    private Loop keep(List<Object> key, Loop made) {
        Loop earlier = loops.putIfAbsent(key, made);
        return earlier != null ? earlier : made;
    }
}
