package dev.halfulp.internal.text.tokenizer;

import java.util.function.BiConsumer;

/** The ids of recent words. Threads share it without locks, since an entry never changes. */
final class WordCache {
    private static final int SLOTS = 1 << 16;
    private static final int MAX_LENGTH = 48;

    private static final class Entry {
        final String word;
        final int[] ids;

        Entry(String word, int[] ids) {
            this.word = word;
            this.ids = ids;
        }
    }

    private final Entry[] entries = new Entry[SLOTS];
    private final BiConsumer<String, IntList> encoder;

    WordCache(BiConsumer<String, IntList> encoder) {
        this.encoder = encoder;
    }

    void encode(String word, IntList ids) {
        int hash = word.hashCode();
        int slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
        Entry entry = entries[slot];
        if (entry != null && entry.word.equals(word)) {
            ids.addAll(entry.ids);
            return;
        }
        int start = ids.size();
        encoder.accept(word, ids);
        if (word.length() <= MAX_LENGTH) {
            entries[slot] = new Entry(word, ids.copyFrom(start));
        }
    }
}
