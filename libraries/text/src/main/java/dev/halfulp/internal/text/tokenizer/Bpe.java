package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/** Byte-pair encoding: from single characters, the neighbours whose merge comes first in a list are merged. */
final class Bpe implements SubwordModel {
    /** SentencePiece's sign for a space. */
    private static final char SPACE = '▁';

    private final Map<String, Integer> vocabulary = new HashMap<>();
    private final WordCache cache = new WordCache(this::encodeUncached);
    private final PairTable ranks = new PairTable();
    private final int[] mergedByRank;
    private final String prefix;
    private final String suffix;

    /** Null if unknown characters are dropped. */
    private final String unknownToken;

    private final int unknown;
    private final boolean fuseUnknown;
    private final boolean byteFallback;
    private final boolean wholeWordsFirst;

    /**
     * The characters that no token has before a {@link #SPACE}, so that no merge crosses that place. Some models take a
     * whole text as one word, and cutting it there gives words that the cache can hold.
     */
    private final BitSet endsWord = new BitSet();

    Bpe(Json json) {
        if (!json.get("dropout").isAbsent() && json.get("dropout").number().signum() != 0) {
            throw json.get("dropout").fault("makes the tokens random, which is not supported");
        }
        json.get("vocab").forEachMember((token, id) -> vocabulary.put(token, id.count()));
        prefix = json.get("continuing_subword_prefix").string("");
        suffix = json.get("end_of_word_suffix").string("");
        unknownToken = json.get("unk_token").string(null);
        unknown = id(unknownToken);
        fuseUnknown = json.get("fuse_unk").flag(false);
        byteFallback = json.get("byte_fallback").flag(false);
        wholeWordsFirst = json.get("ignore_merges").flag(false);
        List<Json> merges = json.get("merges").elements();
        mergedByRank = new int[merges.size()];
        for (int rank = 0; rank < mergedByRank.length; rank++) {
            addMerge(merges.get(rank), rank);
        }
        if (prefix.isEmpty() && suffix.isEmpty() && !wholeWordsFirst && id(String.valueOf(SPACE)) != NONE) {
            findWordEnds();
        }
    }

    private void addMerge(Json merge, int rank) {
        String[] pair = merge.isString()
                ? merge.string().split(" ", -1)
                : new String[] {merge.get(0).string(), merge.get(1).string()};
        if (pair.length != 2 || pair[1].length() < prefix.length()) {
            throw merge.fault("must be two tokens");
        }
        int left = id(pair[0]);
        int right = id(pair[1]);
        mergedByRank[rank] = id(pair[0] + pair[1].substring(prefix.length()));
        if (left == NONE || right == NONE || mergedByRank[rank] == NONE) {
            throw merge.fault("needs a token that is not in the vocabulary");
        }
        ranks.put(left, right, rank);
    }

    private void findWordEnds() {
        var joined = new BitSet();
        for (String token : vocabulary.keySet()) {
            if (token.length() == 1) {
                endsWord.set(token.charAt(0));
            }
            for (int at = token.indexOf(SPACE, 1); at > 0; at = token.indexOf(SPACE, at + 1)) {
                joined.set(token.charAt(at - 1));
            }
        }
        endsWord.andNot(joined);
    }

    @Override
    public void encode(String word, IntList ids) {
        int start = 0;
        for (int at = word.indexOf(SPACE, 1); at > 0; at = word.indexOf(SPACE, at + 1)) {
            if (endsWord.get(word.charAt(at - 1))) {
                cache.encode(word.substring(start, at), ids);
                start = at;
            }
        }
        cache.encode(word.substring(start), ids);
    }

    private void encodeUncached(String word, IntList ids) {
        if (wholeWordsFirst && id(word) != NONE) {
            ids.add(id(word));
        } else {
            merge(characters(word), ids);
        }
    }

    /** The tokens to begin with. An unknown token waits for the next known character, and so comes after any bytes. */
    private int[] characters(String word) {
        var symbols = new IntList();
        boolean unknownWaits = false;
        for (int start = 0, end; start < word.length(); start = end) {
            end = word.offsetByCodePoints(start, 1);
            String symbol = (start > 0 ? prefix : "")
                    .concat(word.substring(start, end))
                    .concat(end == word.length() ? suffix : "");
            int id = id(symbol);
            int[] bytes = id == NONE && byteFallback ? byteTokens(symbol) : null;
            if (bytes != null) {
                symbols.addAll(bytes);
                continue;
            }
            if (unknownWaits && (id != NONE || !fuseUnknown)) {
                symbols.add(unknown);
            }
            unknownWaits = id == NONE && unknownToken != null;
            if (unknownWaits && unknown == NONE) {
                throw SubwordModel.noToken(word.codePointAt(start));
            }
            if (id != NONE) {
                symbols.add(id);
            }
        }
        if (unknownWaits) {
            symbols.add(unknown);
        }
        return symbols.copyFrom(0);
    }

    /** The symbols form a linked list, and a queue holds each possible merge as its rank and then its place. */
    private void merge(int[] symbols, IntList ids) {
        var next = new int[symbols.length];
        var previous = new int[symbols.length + 1];
        Arrays.setAll(next, at -> at + 1);
        Arrays.setAll(previous, at -> at - 1);
        var queue = new PriorityQueue<Long>();
        for (int at = 0; at < symbols.length; at++) {
            offer(symbols, at, at + 1, queue);
        }
        while (!queue.isEmpty()) {
            long best = queue.poll();
            int rank = (int) (best >>> 32);
            int left = (int) best;
            int right = next[left];
            if (rank(symbols, left, right) == rank) {
                symbols[left] = mergedByRank[rank];
                symbols[right] = NONE;
                next[left] = next[right];
                previous[next[left]] = left;
                offer(symbols, previous[left], left, queue);
                offer(symbols, left, next[left], queue);
            }
        }
        for (int at = 0; at < symbols.length; at = next[at]) {
            ids.add(symbols[at]);
        }
    }

    private void offer(int[] symbols, int left, int right, PriorityQueue<Long> queue) {
        int rank = rank(symbols, left, right);
        if (rank != NONE) {
            queue.add((long) rank << 32 | left);
        }
    }

    private int rank(int[] symbols, int left, int right) {
        return left < 0 || right == symbols.length || symbols[left] == NONE
                ? NONE
                : ranks.get(symbols[left], symbols[right]);
    }

    @Override
    public int id(String token) {
        return vocabulary.getOrDefault(token, NONE);
    }

    @Override
    public int vocabularySize() {
        return vocabulary.size();
    }
}
