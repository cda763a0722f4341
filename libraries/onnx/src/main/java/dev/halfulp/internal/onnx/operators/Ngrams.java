package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/** Counts the n-grams of a {@code TfIdfVectorizer} in lines of tokens. */
final class Ngrams {
    /** A node of a trie: an n-gram, or the start of some. */
    private static final class Prefix {
        final Map<Long, Prefix> next = new HashMap<>(2);
        int column = -1;
    }

    final Dictionary tokens;
    final int columns;

    private final Prefix root = new Prefix();
    private final long shortest;
    private final long longest;
    private final long mostSkipped;
    private final boolean countsRepeats;

    /** The weight of each n-gram, or null in a mode that uses none. */
    private final float[] weights;

    Ngrams(Node node) {
        shortest = node.integer("min_gram_length");
        longest = node.integer("max_gram_length");
        mostSkipped = node.integer("max_skip_count");
        String mode = node.choice("mode", "TF", "IDF", "TFIDF");
        countsRepeats = !mode.equals("IDF");
        HostTensor pool = node.tensor("pool_strings", "pool_int64s");
        long[] starts = node.tensor("ngram_counts").longs();
        long[] places = node.tensor("ngram_indexes").longs();
        if (shortest < 1
                || longest < shortest
                || mostSkipped < 0
                || LongStream.of(places).anyMatch(place -> place < 0 || place >= Shapes.MAX_ELEMENTS)) {
            throw new IllegalArgumentException("a length, a skip or an index of its n-grams is out of range");
        }
        columns = (int) LongStream.of(places).max().orElse(-1) + 1;
        weights = node.find("weights")
                .filter(given -> given.length() > 0 && !mode.equals("TF"))
                .map(HostTensor::floats)
                .orElse(null);
        if (weights != null && weights.length < columns) {
            throw new IllegalArgumentException("it has " + weights.length + " weights for " + columns + " columns");
        }
        tokens = new Dictionary(pool);
        fill(tokens.find(pool), starts, places);
    }

    /** The pool holds the n-grams of one token, then those of two, and so on. */
    private void fill(long[] pool, long[] starts, long[] places) {
        int gram = 0;
        for (int length = 1; length <= starts.length; length++) {
            long start = starts[length - 1];
            long end = length < starts.length ? starts[length] : pool.length;
            if (start < 0
                    || end < start
                    || end > pool.length
                    || (end - start) % length != 0
                    || (end - start) / length > places.length - gram) {
                throw new IllegalArgumentException("its pool, ngram_counts and ngram_indexes do not agree");
            }
            for (int at = (int) start; at < end; at += length) {
                Prefix prefix = root;
                for (int k = 0; k < length; k++) {
                    prefix = prefix.next.computeIfAbsent(pool[at + k], _ -> new Prefix());
                }
                prefix.column = (int) places[gram++];
            }
        }
    }

    /** A row of weighted counts for each line, which a function gives as the positions of its tokens in the dictionary. */
    HostTensor count(int lines, IntFunction<long[]> line) {
        HostTensor result = HostTensor.blank(DataType.F32, lines, columns);
        var counts = (float[]) result.array();
        for (int row = 0; row < lines; row++) {
            count(line.apply(row), counts, row * columns);
        }
        for (int k = 0; weights != null && k < counts.length; k++) {
            counts[k] = counts[k] == 0 ? 0 : counts[k] * weights[k % columns];
        }
        return result;
    }

    private void count(long[] line, float[] counts, int offset) {
        long widest = longest == 1 ? 1 : Math.min(mostSkipped, line.length) + 1;
        for (int step = 1; step <= widest; step++) {
            // A single token is the same at every step, and counts once.
            long fewest = step == 1 ? shortest : Math.max(shortest, 2);
            for (int start = 0; start < line.length; start++) {
                Prefix prefix = root;
                for (int at = start, length = 1;
                        prefix != null && at < line.length && length <= longest;
                        at += step, length++) {
                    prefix = prefix.next.get(line[at]);
                    if (prefix != null && prefix.column >= 0 && length >= fewest) {
                        counts[offset + prefix.column] = countsRepeats ? counts[offset + prefix.column] + 1 : 1;
                    }
                }
            }
        }
    }
}
