package dev.halfulp.internal.gpu.search;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A work-group's search for the k-th largest of some i64 keys, a byte at a time from the highest. Each pass counts the keys that
 * have the bytes found so far by their next byte, so the work does not depend on k. Every thread of the group must take part.
 *
 * @param keyAt loads the key at an index below the count
 */
record RadixSelect(ProgramBuilder code, Node count, UnaryOperator<Node> keyAt) {
    /** The bins of the histogram: one for each value of a byte, and so one for each thread. */
    private static final int BINS = WorkGroups.SIZE;

    /** The bins are also summed in 16 blocks of 16, which shortens the search among them. */
    private static final int BLOCK = 16;

    private static final int TOP_BYTE = Long.SIZE - Byte.SIZE;

    /** The loads that a thread has in flight. */
    private static final int AT_ONCE = 4;

    /** Gives each key to one thread. */
    void eachKey(Consumer<Node> action) {
        Variable first = code.variable(code.query(Statement.Builtin.THREAD));
        code.rolledLoop(first, count, integer(AT_ONCE * WorkGroups.SIZE), () -> {
            List<Node> indices = code.compute(IntStream.range(0, AT_ONCE)
                    .mapToObj(k -> first.add(k * WorkGroups.SIZE))
                    .toList());
            List<Node> keys = indices.stream()
                    .map(index -> code.compute(keyAt.apply(code.compute(index.apply(Op.MIN, count.sub(1))))))
                    .toList();
            for (int k = 0; k < AT_ONCE; k++) {
                Node key = keys.get(k);
                code.when(indices.get(k).isLess(count), () -> action.accept(key));
            }
        });
    }

    /**
     * A key that is at most the k-th largest, and above every smaller one. It is the least i64 if there are no more than k.
     *
     * @param bytes how many of a key's bytes, from the highest, can differ from zero
     */
    Node floor(Node k, int bytes) {
        Region bins = code.region(Region.Space.SHARED, Type.I32, BINS);
        Region blocks = code.region(Region.Space.SHARED, Type.I32, BLOCK);
        Region found = code.region(Region.Space.SHARED, Type.I32, 4);
        Node thread = code.query(Statement.Builtin.THREAD);
        // With their sign bits flipped, keys are ordered as their bytes are.
        Node sign = Node.constant(Type.I64, Long.MIN_VALUE);
        Variable prefix = code.variable(sign.like(0));
        Variable known = code.variable(sign.like(0));
        Variable unit = code.variable(sign.like(1L << TOP_BYTE));
        Variable toTop = code.variable(sign.like(1));
        Variable missing = code.variable(k);
        Variable pass = code.variable(k.isLess(count).select(integer(0), integer(bytes)));
        code.rolledLoop(pass, integer(bytes), integer(1), () -> {
            code.store(bins, thread, List.of(integer(0)));
            code.when(thread.isLess(BLOCK), () -> code.store(blocks, thread, List.of(integer(0))));
            code.barrier();
            eachKey(key -> {
                Node bits = code.compute(key.xor(sign));
                Node bin = bits.mul(toTop).shiftRightUnsigned(TOP_BYTE).convert(Type.I32);
                code.when(bits.and(known).isEqual(prefix), () -> code.atomic(Op.ADD, bins, bin, integer(1)));
            });
            code.barrier();
            List<Variable> bin = binWith(missing, bins, blocks, found);
            code.set(prefix, prefix.or(bin.get(0).convert(Type.I64).mul(unit)));
            code.set(known, known.or(unit.mul(BINS - 1)));
            code.set(unit, unit.shiftRightUnsigned(Byte.SIZE));
            code.set(toTop, toTop.shiftLeft(Byte.SIZE));
            code.set(missing, missing.sub(bin.get(1)));
            // If all of the bin is wanted, the lower bytes do not matter.
            code.set(pass, missing.isEqual(bin.get(2)).select(integer(bytes), pass));
        });
        return code.compute(prefix.xor(sign));
    }

    /** The bin that holds the k-th largest key, the number of keys in higher bins, and the number in it. */
    private List<Variable> binWith(Node k, Region bins, Region blocks, Region found) {
        Node thread = code.query(Statement.Builtin.THREAD);
        Node block = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(BLOCK)));
        Node own = code.load(bins, thread, 1).getFirst();
        code.when(own.isGreater(0), () -> code.atomic(Op.ADD, blocks, block, own));
        code.barrier();
        code.when(own.isGreater(0), () -> {
            Node above = code.compute(sumAfter(block, code.load(blocks, integer(0), BLOCK))
                    .add(sumAfter(code.compute(thread.and(BLOCK - 1)), code.load(bins, block.mul(BLOCK), BLOCK))));
            code.when(
                    above.isLess(k).and(k.isAtMost(above.add(own))),
                    () -> code.store(found, integer(0), List.of(thread, above, own, integer(0))));
        });
        code.barrier();
        return code.load(found, integer(0), found.length());
    }

    private static Node sumAfter(Node place, List<Variable> values) {
        return IntStream.range(1, values.size())
                .mapToObj(k -> place.isLess(k).select(values.get(k), integer(0)))
                .reduce(Node::add)
                .orElseThrow();
    }
}
