package dev.halfulp.internal.text.tokenizer;

import java.util.Arrays;

/** A prefix tree from strings to ints that are not negative. */
final class Trie {
    static final int ROOT = 0;
    static final int NONE = PairTable.ABSENT;

    private final PairTable edges = new PairTable();
    private int[] values = {NONE};
    private int nodes = 1;

    void put(String key, int value) {
        int node = ROOT;
        for (int at = 0; at < key.length(); at++) {
            int next = child(node, key.charAt(at));
            if (next == NONE) {
                if (nodes == values.length) {
                    values = Arrays.copyOf(values, 2 * nodes);
                }
                next = nodes++;
                values[next] = NONE;
                edges.put(node, key.charAt(at), next);
            }
            node = next;
        }
        values[node] = value;
    }

    int child(int node, char next) {
        return edges.get(node, next);
    }

    /** The node that a string leads to from the root, or NONE. */
    int node(String prefix) {
        int node = ROOT;
        for (int at = 0; at < prefix.length() && node != NONE; at++) {
            node = child(node, prefix.charAt(at));
        }
        return node;
    }

    /** The value of the key that ends at a node, or NONE. */
    int value(int node) {
        return node == NONE ? NONE : values[node];
    }

    int get(String key) {
        return value(node(key));
    }

    /** A key's value, and where the key ends in a text. */
    record Match(int value, int end) {}

    /** The longest key that a text spells from an index, going on from a node. It is null if there is none. */
    Match longest(int from, String text, int start) {
        int value = NONE;
        int end = start;
        int node = from;
        for (int at = start; at < text.length() && node != NONE; at++) {
            node = child(node, text.charAt(at));
            if (value(node) != NONE) {
                value = value(node);
                end = at + 1;
            }
        }
        return value == NONE ? null : new Match(value, end);
    }
}
