package dev.halfulp.internal.text.tokenizer;

import dev.halfulp.internal.text.json.Json;

/** Cuts a text at the matches of a pattern. */
record Split(Finder finder, Behavior behavior) implements PreTokenizer {
    /** What becomes of a match. */
    enum Behavior {
        REMOVED,
        ISOLATED,
        MERGED_WITH_PREVIOUS,
        MERGED_WITH_NEXT,
        CONTIGUOUS;

        static Behavior read(Json json) {
            return switch (json.string("Isolated")) {
                case "Removed" -> REMOVED;
                case "Isolated" -> ISOLATED;
                case "MergedWithPrevious" -> MERGED_WITH_PREVIOUS;
                case "MergedWithNext" -> MERGED_WITH_NEXT;
                case "Contiguous" -> CONTIGUOUS;
                default -> throw json.unsupported();
            };
        }

        /** Whether two neighbouring spans make one word, given which of them are matches. */
        private boolean joins(boolean left, boolean right) {
            return switch (this) {
                case REMOVED, ISOLATED -> false;
                case MERGED_WITH_PREVIOUS -> !left && right;
                case MERGED_WITH_NEXT -> left && !right;
                case CONTIGUOUS -> left == right;
            };
        }
    }

    @Override
    public void split(String piece, boolean first, Words words) {
        var joiner = new Finder.Spans() {
            int wordStart;
            boolean afterMatch;

            @Override
            public void accept(int start, int end, boolean match) {
                if (!behavior.joins(afterMatch, match)) {
                    endWord(start);
                }
                afterMatch = match;
            }

            void endWord(int end) {
                if (wordStart < end && !(afterMatch && behavior == Behavior.REMOVED)) {
                    words.accept(piece.substring(wordStart, end), first && wordStart == 0);
                }
                wordStart = end;
            }
        };
        finder.scan(piece, joiner);
        joiner.endWord(piece.length());
    }
}
