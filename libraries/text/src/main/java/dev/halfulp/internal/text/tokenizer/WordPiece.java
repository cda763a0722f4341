package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;

/** BERT's model: the longest token that fits, again and again. A word that cannot be finished is unknown as a whole. */
final class WordPiece implements SubwordModel {
    private final Trie tokens = new Trie();
    private final int unknown;
    private final int maxCharacters;

    /** The node below which the tokens that continue a word lie. */
    private final int continuations;

    private int size;

    WordPiece(Json json) {
        json.get("vocab").forEachMember((token, id) -> {
            tokens.put(token, id.count());
            size++;
        });
        unknown = tokens.get(json.get("unk_token").string());
        if (unknown == NONE) {
            throw json.get("unk_token").fault("is not in the vocabulary");
        }
        maxCharacters = json.get("max_input_chars_per_word").count(100);
        continuations = tokens.node(json.get("continuing_subword_prefix").string("##"));
    }

    @Override
    public void encode(String word, IntList ids) {
        int before = ids.size();
        boolean tooLong = word.length() > maxCharacters && word.codePointCount(0, word.length()) > maxCharacters;
        for (int at = 0; at < word.length(); ) {
            Trie.Match match = tooLong ? null : tokens.longest(at == 0 ? Trie.ROOT : continuations, word, at);
            if (match == null) {
                ids.truncate(before);
                ids.add(unknown);
                return;
            }
            ids.add(match.value());
            at = match.end();
        }
    }

    @Override
    public int id(String token) {
        return tokens.get(token);
    }

    @Override
    public int vocabularySize() {
        return size;
    }
}
