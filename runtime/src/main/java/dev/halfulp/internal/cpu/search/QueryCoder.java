package dev.halfulp.internal.cpu.search;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.prefilter.QueryCoding;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** One thread's running of a {@link QueryCoding} around one centre, as three maps with folds between them. */
public final class QueryCoder {
    /** The scalars that the maps share. */
    private static final int QQ = 0;

    private static final int CQ = 1;
    private static final int CC = 2;
    private static final int PP = 3;
    private static final int EE = 4;
    private static final int LARGEST = 5;
    private static final int LEVELS = 6;
    private static final int SCALARS = 7;

    /** The vectors in the scratch memory, each with room for as many f64s as a query has elements. */
    private static final int Q = 0;

    private static final int C = 1;
    private static final int P = 2;
    private static final int ERRORS = 3;
    private static final int ASIDE = 4;

    private static final List<Routine> FOR_PRODUCTS = routines(new QueryCoding(false));
    private static final List<Routine> FOR_DISTANCES = routines(new QueryCoding(true));

    private final Scratch scratch;
    private final int length;
    private final MemorySegment memory;
    private final Invocation[] maps = new Invocation[3];
    private final Invocation widen;
    private final Invocation dot;
    private final Invocation maximum;
    private final double[] scalars = new double[SCALARS];

    /** Takes the largest magnitude that a query's integers may have, at most 127. */
    public QueryCoder(float[] centre, boolean distances, int levels, SharedLoops loops, Scratch scratch) {
        this.scratch = scratch;
        length = centre.length;
        memory = scratch.area(Scratch.Area.TERMS, at(ASIDE + 1));
        for (int k = 0; k < maps.length; k++) {
            String name = distances ? "code queries of distances" : "code queries of products";
            maps[k] = loops.map(name, (distances ? FOR_DISTANCES : FOR_PRODUCTS).get(k), new BitSet());
        }
        widen = loops.convert(Type.F32, Type.F64);
        dot = loops.foldOfArrays(Type.F64, 2);
        maximum = loops.foldOfArrays(Type.I64, 1);
        load(centre, 0, C);
        scalars[CC] = dot(C, C);
        scalars[LEVELS] = levels;
    }

    /** From q and c to p and its magnitude; from p to its error and P; and to the weights. */
    private static List<Routine> routines(QueryCoding coding) {
        Node first = new Node.Input(Type.F64, 0);
        Node a = coding.projection(scalar(CQ), scalar(CC));
        Node p = coding.residual(first, new Node.Input(Type.F64, 1), a);
        Node step = QueryCoding.step(scalar(LARGEST), scalar(LEVELS));
        QueryCoding.Rounded rounded =
                QueryCoding.round(first, step, step.like(1).div(step));
        var sums = new QueryCoding.Sums(scalar(QQ), scalar(CQ), scalar(CC), scalar(PP), scalar(EE));
        List<Type> types = Collections.nCopies(SCALARS, Type.F64);
        return List.of(
                new Routine(List.of(Type.F64, Type.F64), types, List.of(p, p.abs())),
                new Routine(
                        List.of(Type.F64),
                        types,
                        List.of(rounded.error(), rounded.integer().convert(Type.I8))),
                new Routine(List.of(), types, coding.weights(sums, a, step)));
    }

    private static Node scalar(int slot) {
        return new Node.Scalar(Type.F64, slot);
    }

    /** Codes one of some queries that are as long as the centre. */
    public CodedQuery code(float[] queries, int query) {
        load(queries, query * length, Q);
        scalars[QQ] = dot(Q, Q);
        scalars[CQ] = dot(C, Q);
        run(maps[0], length, at(Q), at(C), at(P), at(ERRORS));
        scalars[LARGEST] = largest(ERRORS);
        run(maps[1], length, at(P), at(ERRORS), at(Q));
        scalars[PP] = dot(P, P);
        scalars[EE] = dot(ERRORS, ERRORS);
        int[] words = memory.asSlice(at(Q), length).toArray(JAVA_INT);

        var places = new long[2 * CodedQuery.WEIGHTS];
        for (int k = 0; k < places.length; k++) {
            places[k] = (long) k * Float.BYTES;
        }
        run(maps[2], 1, places);
        float[] weights = memory.asSlice(0, (long) places.length * Float.BYTES).toArray(JAVA_FLOAT);
        return new CodedQuery(
                words,
                Arrays.copyOf(weights, CodedQuery.WEIGHTS),
                Arrays.copyOfRange(weights, CodedQuery.WEIGHTS, weights.length));
    }

    private long at(int vector) {
        return (long) vector * length * Double.BYTES;
    }

    private void load(float[] values, int first, int vector) {
        MemorySegment.copy(values, first, memory, JAVA_FLOAT, at(ASIDE), length);
        widen.point(0, memory, at(ASIDE), 0);
        widen.point(1, memory, at(vector), 0);
        widen.run(1, length, scratch);
    }

    private void run(Invocation map, int count, long... offsets) {
        for (int array = 0; array < offsets.length; array++) {
            map.point(array, memory, offsets[array], 0);
        }
        for (int slot = 0; slot < SCALARS; slot++) {
            map.setScalar(slot, Double.doubleToRawLongBits(scalars[slot]));
        }
        map.run(1, count, scratch);
    }

    private double dot(int one, int other) {
        double sum = 0;
        for (int start = 0; start < length; start += Summation.BLOCK) {
            dot.point(1, memory, at(other) + (long) start * Double.BYTES, 0);
            sum += fold(dot, one, start, 2);
        }
        return sum;
    }

    /** Magnitudes are in the order of their bits. */
    private double largest(int magnitudes) {
        double largest = 0;
        for (int start = 0; start < length; start += Summation.BLOCK) {
            largest = Math.max(largest, fold(maximum, magnitudes, start, 1));
        }
        return largest;
    }

    /** Folds one block of a vector, into the array of the loop that has some number. */
    private double fold(Invocation loop, int vector, int start, int result) {
        loop.point(0, memory, at(vector) + (long) start * Double.BYTES, 0);
        loop.point(result, memory, at(ASIDE), 0);
        loop.run(1, Math.min(length - start, Summation.BLOCK), scratch);
        return memory.get(JAVA_DOUBLE, at(ASIDE));
    }
}
