package dev.halfulp.internal.cpu.trees;

/** One thread's way of taking a block of rows down the trees of a forest. */
interface Descent {
    /** Takes the {@link ForestKeys} of the next block, row after row. */
    void start(int[] keys, int rows);

    /** Finds for each row where the weights of its leaf in a tree start. */
    void findLeaves(int tree, int[] leaves);
}
