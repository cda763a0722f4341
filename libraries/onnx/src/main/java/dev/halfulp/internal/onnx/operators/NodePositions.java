package dev.halfulp.internal.onnx.operators;

import java.util.concurrent.ThreadLocalRandom;

/** Finds a node's position in a file's lists by its tree and id. It is a hash table without objects, since forests have millions. */
final class NodePositions {
    private final long[] trees;
    private final long[] ids;

    /** A position plus one, or 0. */
    private final int[] slots;

    /** The hash's multipliers are random, so that no file can make many nodes collide. */
    private final long ofTree = ThreadLocalRandom.current().nextLong() | 1;

    private final long ofId = ThreadLocalRandom.current().nextLong() | 1;

    NodePositions(long[] trees, long[] ids) {
        this.trees = trees;
        this.ids = ids;
        slots = new int[2 * ids.length + 1];
        for (int k = 0; k < ids.length; k++) {
            int slot = slot(trees[k], ids[k]);
            if (slots[slot] != 0) {
                throw new IllegalArgumentException("tree " + trees[k] + " has two nodes with the id " + ids[k]);
            }
            slots[slot] = k + 1;
        }
    }

    int of(long tree, long id) {
        int found = slots[slot(tree, id)];
        if (found == 0) {
            throw new IllegalArgumentException("it names node " + id + " of tree " + tree + ", which does not exist");
        }
        return found - 1;
    }

    private int slot(long tree, long id) {
        long hash = tree * ofTree + id * ofId;
        int slot = (int) Math.unsignedMultiplyHigh((hash ^ (hash >>> Integer.SIZE)) * ofTree, slots.length);
        while (slots[slot] != 0 && (trees[slots[slot] - 1] != tree || ids[slots[slot] - 1] != id)) {
            slot = slot + 1 == slots.length ? 0 : slot + 1;
        }
        return slot;
    }
}
