package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.ir.Forest;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Shallow trees, laid out for bit slicing: a long has a bit for each of 64 rows, so a split is a few operations for all of them.
 * Each tree is filled up to a complete one. A row's turns, one bit for each level, then make the number of its leaf.
 */
final class SlicedTrees {
    static final int ROWS = Long.SIZE;

    /** The number of a leaf fits in a byte. */
    private static final int MAX_DEPTH = Byte.SIZE;

    private final Forest forest;

    /** The distinct tests, as the greatest key that goes left: ascending for each of a row's keys, and ended by a test that all pass. */
    private final int[] greatest;

    /** Where the tests of each of a row's keys start, and where the last ones end. */
    private final int[] firstTests;

    /** For each tree, in the order of a heap from 1: the tests of its splits, and then where the weights of its leaves start. */
    private final int[][] heaps;

    static boolean suits(Forest forest) {
        return IntStream.range(0, forest.treeCount()).allMatch(tree -> depth(forest, tree) <= MAX_DEPTH);
    }

    private static int depth(Forest forest, int tree) {
        return forest.trees[tree * Forest.FIELDS + Forest.DEPTH];
    }

    SlicedTrees(Forest forest, ForestKeys splits) {
        this.forest = forest;
        int count = splits.nodes.length / ForestKeys.FIELDS;
        var all = new long[count + splits.keysOfRow()];
        Arrays.setAll(all, k -> k < count ? test(splits, k * ForestKeys.FIELDS) : test(k - count, Integer.MAX_VALUE));
        Arrays.sort(all);
        long[] tests = IntStream.range(0, all.length)
                .filter(k -> k == 0 || all[k] != all[k - 1])
                .mapToLong(k -> all[k])
                .toArray();
        greatest = new int[tests.length];
        firstTests = new int[splits.keysOfRow() + 1];
        for (int k = 0; k < tests.length; k++) {
            greatest[k] = (int) tests[k] ^ Integer.MIN_VALUE;
            firstTests[(int) (tests[k] >> Integer.SIZE) + 1] = k + 1;
        }
        heaps = new int[forest.treeCount()][];
        Arrays.setAll(heaps, tree -> heap(tree, splits, tests));
    }

    private static long test(ForestKeys splits, int node) {
        return test(splits.nodes[node + ForestKeys.KEY], splits.nodes[node + ForestKeys.GREATEST]);
    }

    private static long test(int key, int greatest) {
        return ((long) key << Integer.SIZE) | Integer.toUnsignedLong(greatest ^ Integer.MIN_VALUE);
    }

    /** A leaf above the last level stands for both its children. */
    private int[] heap(int tree, ForestKeys splits, long[] tests) {
        int leaves = 1 << depth(forest, tree);
        var heap = new int[2 * leaves];
        heap[1] = forest.trees[tree * Forest.FIELDS + Forest.ROOT] * ForestKeys.FIELDS;
        for (int k = 1; k < leaves; k++) {
            int node = heap[k];
            int left = splits.nodes[node + ForestKeys.LEFT];
            heap[2 * k] = left;
            heap[2 * k + 1] = left == node ? node : left + ForestKeys.FIELDS;
            heap[k] = Arrays.binarySearch(tests, test(splits, node));
        }
        for (int k = leaves; k < heap.length; k++) {
            heap[k] = splits.nodes[heap[k] + ForestKeys.WEIGHTS];
        }
        return heap;
    }

    Descent newDescent() {
        return new Slices();
    }

    private final class Slices implements Descent {
        /** The rows that go right at each test, those that reach each node of the heap, and those that go right at each level. */
        private final long[] ofTests = new long[greatest.length];

        private final long[] ofNodes = new long[2 << MAX_DEPTH];
        private final long[] ofLevels = new long[MAX_DEPTH];
        private final int[] ranks = new int[ROWS];

        /** Marks each row at the first test that it passes. It goes right at all before that. */
        @Override
        public void start(int[] keys, int rows) {
            Arrays.fill(ofTests, 0);
            for (int key = 0; key + 1 < firstTests.length; key++) {
                rank(keys, key, rows);
                for (int row = 0; row < rows; row++) {
                    ofTests[ranks[row]] |= 1L << row;
                }
                long later = 0;
                for (int test = firstTests[key + 1] - 1; test >= firstTests[key]; test--) {
                    long own = ofTests[test];
                    ofTests[test] = later;
                    later |= own;
                }
            }
        }

        /** A binary search for each row, all in step and without branches. */
        private void rank(int[] keys, int key, int rows) {
            int stride = firstTests.length - 1;
            Arrays.fill(ranks, firstTests[key]);
            for (int left = firstTests[key + 1] - firstTests[key]; left > 1; left -= left / 2) {
                int half = left / 2;
                for (int row = 0, at = key; row < rows; row++, at += stride) {
                    ranks[row] += half & (int) (((long) greatest[ranks[row] + half - 1] - keys[at]) >> (Long.SIZE - 1));
                }
            }
        }

        @Override
        public void findLeaves(int tree, int[] leaves) {
            int[] heap = heaps[tree];
            Arrays.fill(ofLevels, 0);
            ofNodes[1] = -1;
            for (int first = 1, bit = depth(forest, tree) - 1; bit >= 0; first *= 2, bit--) {
                long turned = 0;
                for (int node = first; node < 2 * first; node++) {
                    long right = ofNodes[node] & ofTests[heap[node]];
                    ofNodes[2 * node] = ofNodes[node] ^ right;
                    ofNodes[2 * node + 1] = right;
                    turned |= right;
                }
                ofLevels[bit] = turned;
            }
            swapBits(4, 0x0f0f0f0f0f0f0f0fL);
            swapBits(2, 0x3333333333333333L);
            swapBits(1, 0x5555555555555555L);
            // Byte k of word j is now the number of the leaf of row 8k + j.
            for (int word = 0; word < MAX_DEPTH; word++) {
                for (int k = 0; k < Long.BYTES; k++) {
                    leaves[k * Byte.SIZE + word] =
                            heap[heap.length / 2 + ((int) (ofLevels[word] >>> (k * Byte.SIZE)) & 0xff)];
                }
            }
        }

        /** One round of transposing the eight matrices of 8 x 8 bits that the words' bytes make. */
        private void swapBits(int apart, long mask) {
            for (int pair = 0; pair < MAX_DEPTH / 2; pair++) {
                int low = 2 * pair - (pair & (apart - 1));
                long differing = ((ofLevels[low] >>> apart) ^ ofLevels[low + apart]) & mask;
                ofLevels[low] ^= differing << apart;
                ofLevels[low + apart] ^= differing;
            }
        }
    }
}
