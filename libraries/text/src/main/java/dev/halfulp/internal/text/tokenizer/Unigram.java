package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/** SentencePiece's model: Viterbi's algorithm finds the tokens whose scores have the greatest sum. */
final class Unigram implements SubwordModel {
    /** How far the score of an unknown character lies below that of the rarest token. */
    private static final double UNKNOWN_PENALTY = 10;

    private final Trie tokens = new Trie();
    private final WordCache cache = new WordCache(this::search);
    private final double[] scores;
    private final double unknownScore;
    private final int unknown;
    private final boolean byteFallback;

    Unigram(Json json) {
        List<Json> entries = json.get("vocab").elements();
        scores = new double[entries.size()];
        for (int id = 0; id < scores.length; id++) {
            tokens.put(entries.get(id).get(0).string(), id);
            scores[id] = score(entries.get(id).get(1).number());
        }
        unknown = json.get("unk_id").count(NONE);
        if (unknown >= scores.length) {
            throw json.get("unk_id").fault("is not in the vocabulary");
        }
        unknownScore = Arrays.stream(scores).min().orElse(0) - UNKNOWN_PENALTY;
        byteFallback = json.get("byte_fallback").flag(false);
    }

    /**
     * Hugging Face's parser rounds a number's digits and then their quotient by a power of ten. That can be an ulp off,
     * which decides between the same tokens in two orders.
     */
    private static double score(BigDecimal number) {
        return number.unscaledValue().doubleValue() / Double.parseDouble("1e" + number.scale());
    }

    @Override
    public void encode(String word, IntList ids) {
        cache.encode(word, ids);
    }

    private void search(String word, IntList ids) {
        var paths = new BestPaths(word.length());
        for (int start = 0, next; start < word.length(); start = next) {
            next = word.offsetByCodePoints(start, 1);
            boolean known = false;
            for (int at = start, node = Trie.ROOT; at < word.length() && node != NONE; at++) {
                node = tokens.child(node, word.charAt(at));
                int id = tokens.value(node);
                if (id != NONE) {
                    paths.offer(start, at + 1, id, scores[id]);
                    known |= at + 1 == next;
                }
            }
            if (!known) {
                paths.offer(start, next, unknown, unknownScore);
            }
        }
        int[] ends = paths.ends();
        for (int start = 0, end; start < word.length(); start = end) {
            end = ends[start];
            if (paths.lastIds[end] != unknown) {
                ids.add(paths.lastIds[end]);
                continue;
            }
            while (end < word.length() && paths.lastIds[ends[end]] == unknown) {
                end = ends[end];
            }
            addUnknown(word.substring(start, end), ids);
        }
    }

    private void addUnknown(String run, IntList ids) {
        if (unknown == NONE) {
            throw SubwordModel.noToken(run.codePointAt(0));
        }
        int id = id(run);
        int[] bytes = id == NONE && byteFallback ? byteTokens(run) : null;
        ids.addAll(bytes != null ? bytes : new int[] {id == NONE ? unknown : id});
    }

    /** For each prefix of a word, the best way to spell it. Of equals, the one with the longest last token wins. */
    private static final class BestPaths {
        final double[] totals;
        final int[] lastStarts;
        final int[] lastIds;

        BestPaths(int length) {
            totals = new double[length + 1];
            lastIds = new int[length + 1];
            lastStarts = new int[length + 1];
            Arrays.fill(lastStarts, NONE);
        }

        void offer(int start, int end, int id, double score) {
            double total = score + totals[start];
            if (lastStarts[end] == NONE || total > totals[end]) {
                totals[end] = total;
                lastStarts[end] = start;
                lastIds[end] = id;
            }
        }

        /** At the start of each token of the whole word's path, its end. */
        int[] ends() {
            var ends = new int[totals.length];
            for (int end = totals.length - 1; end > 0; end = lastStarts[end]) {
                ends[lastStarts[end]] = end;
            }
            return ends;
        }
    }

    @Override
    public int id(String token) {
        return tokens.get(token);
    }

    @Override
    public int vocabularySize() {
        return scores.length;
    }
}
