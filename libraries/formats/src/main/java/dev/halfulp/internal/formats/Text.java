package dev.halfulp.internal.formats;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.function.Supplier;

/**
 * The characters of a file, in the character set that its byte-order mark declares, or else in the given one.
 *
 * <p>Bytes that are not valid in it do no harm in a title or an unused column, so they are marked here, and refused only
 * where the text is used.
 */
public final class Text {
    public static final int SAMPLE_BYTES = 1 << 18;

    /** What to add to a complaint about text for which {@link #isGarbled} holds. */
    public static final String ADVICE = "pass the file's character set, as in --encoding windows-1252";

    /** Half of a surrogate pair. Unlike U+FFFD, no valid text holds it alone. */
    private static final char GARBLED = '\ud800';

    private Text() {}

    public static Reader of(Input input, Charset unmarked) {
        try {
            return decode(input.stream(), input.peek(4), unmarked);
        } catch (IOException e) {
            throw new FormatException(input.name(), e);
        }
    }

    /** The text of the first {@link #SAMPLE_BYTES}, which stay to be read. */
    public static String sample(Input input, Charset unmarked) {
        try {
            return decode(new ByteArrayInputStream(input.peek(SAMPLE_BYTES)), input.peek(4), unmarked)
                    .readAllAsString();
        } catch (IOException e) {
            throw new FormatException(input.name(), e);
        }
    }

    public static boolean isGarbled(String text) {
        return text.indexOf(GARBLED) >= 0 && text.codePoints().anyMatch(point -> point == GARBLED);
    }

    /** The advice as a further clause if some text is garbled, and else nothing. */
    public static String adviceFor(String text) {
        return isGarbled(text) ? "; " + ADVICE : "";
    }

    private static Reader decode(InputStream bytes, byte[] start, Charset unmarked) throws IOException {
        String mark = HexFormat.of().formatHex(start);
        Charset charset = unmarked;
        if (mark.equals("fffe0000") || mark.equals("0000feff")) {
            charset = StandardCharsets.UTF_32;
        } else if (mark.startsWith("fffe") || mark.startsWith("feff")) {
            charset = StandardCharsets.UTF_16;
        } else if (mark.startsWith("efbbbf")) {
            // The other decoders consume their mark themselves.
            bytes.skipNBytes(3);
            charset = StandardCharsets.UTF_8;
        }
        return new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(GARBLED)));
    }

    public static String requireLegible(String text, Supplier<String> place) {
        if (isGarbled(text)) {
            throw new FormatException(
                    place.get(), FormatException.quote(text) + " has bytes that cannot be decoded; " + ADVICE);
        }
        return text;
    }
}
