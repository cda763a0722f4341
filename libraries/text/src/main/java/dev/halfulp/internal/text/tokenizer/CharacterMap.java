package dev.halfulp.internal.text.tokenizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.text.json.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * SentencePiece's precompiled normaliser: the length of a double-array trie over UTF-8, the trie, and the replacements
 * that it points to, each ended by a zero.
 *
 * <p>Hugging Face applies it to grapheme clusters. One of under six bytes is replaced whole by the shortest key that it
 * begins with, and any other character by character.
 */
final class CharacterMap implements Normalizer {
    private static final int MAX_CLUSTER_BYTES = 5;
    private static final Pattern CLUSTER = Pattern.compile("\\X");

    private final int[] units;
    private final byte[] contents;
    private final int firstReplacement;
    private final boolean keepsAscii;

    CharacterMap(Json json) {
        String encoded = json.string();
        try {
            contents = Base64.getDecoder().decode(encoded);
        } catch (IllegalArgumentException _) {
            throw json.fault("is not Base64");
        }
        ByteBuffer buffer = ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN);
        int trieBytes = contents.length < Integer.BYTES ? -1 : buffer.getInt();
        if (trieBytes < Integer.BYTES || trieBytes > buffer.remaining()) {
            throw json.fault("is cut short");
        }
        units = new int[trieBytes / Integer.BYTES];
        buffer.asIntBuffer().get(units);
        firstReplacement = Integer.BYTES * (units.length + 1);
        keepsAscii = IntStream.rangeClosed(' ', '~').allMatch(c -> replacement(new byte[] {(byte) c}) == null);
    }

    @Override
    public String apply(String text) {
        if (keepsAscii && Characters.isPrintableAscii(text)) {
            return text;
        }
        var result = new StringBuilder(text.length());
        for (Matcher clusters = CLUSTER.matcher(Normalizers.map(text, Characters::appendForClustering));
                clusters.find(); ) {
            String cluster = text.substring(clusters.start(), clusters.end());
            byte[] bytes = cluster.getBytes(UTF_8);
            String whole = bytes.length <= MAX_CLUSTER_BYTES ? replacement(bytes) : null;
            if (whole != null || cluster.length() == 1) {
                result.append(whole != null ? whole : cluster);
                continue;
            }
            cluster.codePoints().mapToObj(Character::toString).forEachOrdered(character -> {
                String replaced = replacement(character.getBytes(UTF_8));
                result.append(replaced != null ? replaced : character);
            });
        }
        return result.toString();
    }

    @Override
    public boolean keepsStart(String character) {
        return true;
    }

    /** What replaces the shortest key that some bytes begin with, or null. */
    private String replacement(byte[] key) {
        int node = offset(units[0]);
        for (int at = 0; at < key.length && key[at] != 0; at++) {
            int label = key[at] & 0xFF;
            node ^= label;
            int unit = unit(node);
            if ((unit & 0x800000FF) != label) {
                return null;
            }
            node ^= offset(unit);
            if ((unit & 0x100) != 0) {
                int start = (int) Math.min((long) firstReplacement + (unit(node) & Integer.MAX_VALUE), contents.length);
                int end = start;
                while (end < contents.length && contents[end] != 0) {
                    end++;
                }
                return new String(contents, start, end - start, UTF_8);
            }
        }
        return null;
    }

    private int unit(int node) {
        return node >= 0 && node < units.length ? units[node] : 0;
    }

    /** The upper 22 bits lead to a node's children, and bit 9 scales them by 256. */
    private static int offset(int unit) {
        return (unit >>> 10) << ((unit & 0x200) >> 6);
    }
}
