package dev.halfulp.internal.text.tokenizer;

/** The second stage of a tokeniser, which cuts a text into words that no token crosses. */
interface PreTokenizer {
    /** Takes words in order. None is empty. */
    interface Words {
        /** Takes a word, and whether it begins where the whole text does. */
        void accept(String word, boolean first);
    }

    /** Cuts a piece of a text, which is not empty. */
    void split(String piece, boolean first, Words words);

    default PreTokenizer then(PreTokenizer next) {
        return (piece, first, words) -> split(piece, first, (word, leads) -> next.split(word, leads, words));
    }
}
