package dev.halfulp.internal.text.tokenizer;

import java.util.BitSet;
import java.util.regex.Pattern;

/**
 * Classes of characters, as Hugging Face's tokenisers see them. Those take some classes from Unicode 8, some from 9 and
 * some from 17, where Java 25 has Unicode 16. Each list of ranges here covers a difference, and the tests compare every
 * code point.
 */
final class Characters {
    private static final BitSet FORMAT_AFTER_8 = ranges("890-8E2 110CD 13430-1343F");

    private static final BitSet PUNCTUATION_AFTER_8 = ranges("""
            61D 9FD-A76 C77-C84 1B4E-1B4F 1B7D-1B7F 2E43-2E5D 10D6E-10F89 113D4-1145D 11660-116B9 1183B-11FFF
            12FF1-12FF2 16D6D-16FE2 1E5FF-1E95F""");

    private static final BitSet MARKS_AFTER_9 = ranges("""
            7FD 897-8D3 9FE AFA-AFF B55 C04-C3C CF3-D00 D3B-D3C D81 EBA ECE 1715 180F 1ABF-1ACE 1CF7 1DF6-1DFA A82C A8FF
            10D24-10F85 11070-11074 110C2 11145-11146 111C9 111CE-111CF 11241 1133B 113B8-113E2 1145E 1182C-11A99
            11D31-1612F 16F4F 16F7F-16F87 16FE4-16FF1 1CF00-1CF46 1E08F-1E5EF""");

    /** What is a nonspacing mark now and a mark of some kind in Unicode 9, but no nonspacing mark in Unicode 8. */
    private static final BitSet NONSPACING_AFTER_8 =
            ranges("8D4-8E1 1885-1886 1DFB A8C5 A9BD 1123E 11438-11446 11C30-11CB6 1E000-1E02A 1E944-1E94A");

    /** Characters that decompose, and scripts that compose, which Unicode 9 lacks. */
    private static final BitSet COMPOSITES_AFTER_9 = ranges("""
            32FF A7F2-A7F4 AB69 105C0-105FF 10780-107BF 11380-113FF 11900-1195F 16100-1613F 16D40-16D7F 1CCD6-1CCF9
            1E030-1E06D 1F16C 1FBF0-1FBF9""");

    private static final BitSet NUMBERS_OF_17 = ranges("11DE0-11DE9 16FF4-16FF6");
    private static final BitSet MARKS_OF_17 =
            ranges("1ACF-1ADD 1AE0-1AEB 10EFA-10EFB 11B60-11B67 1E6E3 1E6E6 1E6EE-1E6EF 1E6F5");
    private static final BitSet RESERVED_CONTROLS = ranges("2065 FFF0-FFF8 E0000-E0FFF");

    /** The ideographs that BERT makes words of their own. */
    private static final BitSet IDEOGRAPHS =
            ranges("3400-4DBF 4E00-9FFF F900-FAFF 20000-2A6DF 2A700-2B81F 2B920-2CEAF 2F800-2FA1F");

    private static final Pattern WORD = Pattern.compile("\\w", Pattern.UNICODE_CHARACTER_CLASS);

    private Characters() {}

    /** Reads hexadecimal code points and inclusive ranges of them. */
    static BitSet ranges(String list) {
        var set = new BitSet();
        for (String range : list.split("\\s+", -1)) {
            String[] ends = range.split("-", -1);
            set.set(Integer.parseInt(ends[0], 16), Integer.parseInt(ends[ends.length - 1], 16) + 1);
        }
        return set;
    }

    /** Unicode's White_Space, which unlike Java's has the no-break spaces. */
    static boolean isWhitespace(int c) {
        return c < 0x80 ? c == ' ' || (c >= '\t' && c <= '\r') : c == 0x85 || Character.isSpaceChar(c);
    }

    /** Control, format and private-use characters. */
    static boolean isControl(int c) {
        int type = Character.getType(c);
        return type == Character.CONTROL
                || type == Character.PRIVATE_USE
                || (type == Character.FORMAT && !FORMAT_AFTER_8.get(c));
    }

    /** Unicode's punctuation, and all of ASCII's symbols. */
    static boolean isPunctuation(int c) {
        if (c < 0x80) {
            return c > ' ' && c < 0x7F && !Character.isLetterOrDigit(c);
        }
        return switch (Character.getType(c)) {
            case Character.CONNECTOR_PUNCTUATION,
                    Character.DASH_PUNCTUATION,
                    Character.START_PUNCTUATION,
                    Character.END_PUNCTUATION,
                    Character.INITIAL_QUOTE_PUNCTUATION,
                    Character.FINAL_QUOTE_PUNCTUATION,
                    Character.OTHER_PUNCTUATION -> !PUNCTUATION_AFTER_8.get(c);
            default -> c == 0x166D || c == 0x111C9;
        };
    }

    static boolean isMark(int c) {
        return switch (Character.getType(c)) {
            case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK, Character.ENCLOSING_MARK ->
                !MARKS_AFTER_9.get(c);
            default -> c == 0x1CF2 || c == 0x1CF3;
        };
    }

    static boolean isNonspacingMark(int c) {
        return Character.getType(c) == Character.NON_SPACING_MARK
                ? !MARKS_AFTER_9.get(c) && !NONSPACING_AFTER_8.get(c)
                : c == 0x1734 || c == 0x1171E;
    }

    /** Whether normalisation passes a character by because Unicode 9 does not have it. */
    static boolean isUnknownToNormalization(int c) {
        return COMPOSITES_AFTER_9.get(c)
                || (MARKS_AFTER_9.get(c)
                        && (Character.getType(c) == Character.NON_SPACING_MARK
                                || Character.getType(c) == Character.COMBINING_SPACING_MARK));
    }

    static boolean isNumeric(int c) {
        return switch (Character.getType(c)) {
            case Character.DECIMAL_DIGIT_NUMBER, Character.LETTER_NUMBER, Character.OTHER_NUMBER -> true;
            default -> NUMBERS_OF_17.get(c);
        };
    }

    static boolean isIdeograph(int c) {
        return IDEOGRAPHS.get(c);
    }

    static boolean isWord(int c) {
        return WORD.matcher(Character.toString(c)).matches();
    }

    /** Lower case without regard to the neighbours, so a final sigma is an ordinary one. */
    static void appendLowerCase(int c, StringBuilder to) {
        if (c == 0x130) {
            to.append("i\u0307");
        } else if (c == 0xA7CE || c == 0xA7D2 || c == 0xA7D4) {
            to.appendCodePoint(c + 1);
        } else {
            to.appendCodePoint(c >= 0x16EA0 && c <= 0x16EB8 ? c + 27 : Character.toLowerCase(c));
        }
    }

    /** Appends a character, or a stand-in of its length for an unassigned one, which Java would take for a control. */
    static void appendForClustering(int c, StringBuilder to) {
        // Up to Unicode 16, U+11A3A joins the next character.
        if ((Character.getType(c) != Character.UNASSIGNED && c != 0x11A3A) || RESERVED_CONTROLS.get(c)) {
            to.appendCodePoint(c);
        } else if (MARKS_OF_17.get(c)) {
            to.appendCodePoint(Character.isBmpCodePoint(c) ? 0x300 : 0x101FD);
        } else {
            to.appendCodePoint(Character.isBmpCodePoint(c) ? 'a' : 0x10000);
        }
    }

    static boolean isPrintableAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < ' ' || text.charAt(at) > '~') {
                return false;
            }
        }
        return true;
    }
}
