package dev.halfulp.internal.text.tokenizer;

import java.util.BitSet;
import java.util.List;

/** Tokens that are found in a text before it is cut into words. The leftmost wins, and of those the longest. */
final class AddedTokens {
    /**
     * @param singleWord whether it is passed over where it touches a word character
     * @param stripLeft whether it swallows the whitespace before it
     * @param stripRight whether it swallows the whitespace after it
     */
    record Token(String content, int id, boolean singleWord, boolean stripLeft, boolean stripRight) {}

    private final List<Token> tokens;
    private final Trie trie = new Trie();
    private final BitSet firstCharacters = new BitSet();

    AddedTokens(List<Token> tokens) {
        this.tokens = tokens.stream().filter(token -> !token.content.isEmpty()).toList();
        for (int k = 0; k < this.tokens.size(); k++) {
            trie.put(this.tokens.get(k).content, k);
            firstCharacters.set(this.tokens.get(k).content.charAt(0));
        }
    }

    /** Appends the id of each token in a text, and in between passes on the pieces that hold none. */
    void split(String text, boolean first, IntList ids, PreTokenizer.Words pieces) {
        int done = 0;
        for (int at = 0; at < text.length() && !tokens.isEmpty(); ) {
            Trie.Match match = firstCharacters.get(text.charAt(at)) ? trie.longest(Trie.ROOT, text, at) : null;
            if (match == null) {
                at++;
                continue;
            }
            Token token = tokens.get(match.value());
            int start = at;
            at = match.end();
            if (token.singleWord && touchesWord(text, start, at)) {
                continue;
            }
            while (token.stripLeft && start > done && Characters.isWhitespace(text.charAt(start - 1))) {
                start--;
            }
            if (done < start) {
                pieces.accept(text.substring(done, start), first && done == 0);
            }
            ids.add(token.id);
            done = token.stripRight ? Math.max(done, at) : at;
            while (token.stripRight && done < text.length() && Characters.isWhitespace(text.charAt(done))) {
                done++;
            }
        }
        if (done < text.length()) {
            pieces.accept(text.substring(done), first && done == 0);
        }
    }

    private static boolean touchesWord(String text, int start, int end) {
        return (start > 0 && Characters.isWord(text.codePointBefore(start)))
                || (end < text.length() && Characters.isWord(text.codePointAt(end)));
    }
}
