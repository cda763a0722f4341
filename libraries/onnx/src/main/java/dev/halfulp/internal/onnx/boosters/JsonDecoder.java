package dev.halfulp.internal.onnx.boosters;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;

/** Parses JSON into the values of a {@link Document}. Python and XGBoost both write NaN and the infinities as bare words. */
final class JsonDecoder {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final JsonParser parser;
    private final boolean singles;

    private JsonDecoder(JsonParser parser, boolean singles) {
        this.parser = parser;
        this.singles = singles;
    }

    /** Parses a document. With {@code singles}, a number that is not an integer is rounded once, to f32. */
    static Object parse(byte[] text, boolean singles) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            try {
                Object value = new JsonDecoder(parser, singles).value(parser.nextToken());
                if (parser.nextToken() != null) {
                    throw new IllegalArgumentException("there is more after the end of its JSON");
                }
                return value;
            } catch (IOException e) {
                long at = parser.currentLocation().getByteOffset();
                throw new IllegalArgumentException(
                        e instanceof JsonEOFException || at >= text.length
                                ? "it is cut short"
                                : "its JSON is malformed near byte " + at,
                        e);
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("its JSON is malformed", e);
        }
    }

    private Object value(JsonToken token) throws IOException {
        if (token == null) {
            throw new IllegalArgumentException("it is cut short");
        }
        return switch (token) {
            case START_OBJECT -> {
                var fields = new HashMap<String, Object>();
                for (String name; (name = parser.nextFieldName()) != null; ) {
                    fields.put(name, value(parser.nextToken()));
                }
                yield fields;
            }
            case START_ARRAY -> array();
            case VALUE_STRING -> parser.getText();
            case VALUE_NULL -> null;
            default -> number(token);
        };
    }

    private double number(JsonToken token) throws IOException {
        if (token.isBoolean()) {
            return token == JsonToken.VALUE_TRUE ? 1 : 0;
        }
        return singles && token == JsonToken.VALUE_NUMBER_FLOAT ? parser.getFloatValue() : parser.getDoubleValue();
    }

    private Object array() throws IOException {
        var numbers = new double[16];
        int count = 0;
        JsonToken token = parser.nextToken();
        for (; token != null && (token.isNumeric() || token.isBoolean()); token = parser.nextToken()) {
            numbers = count < numbers.length ? numbers : Arrays.copyOf(numbers, 2 * count);
            numbers[count++] = number(token);
        }
        if (token == JsonToken.END_ARRAY) {
            return Arrays.copyOf(numbers, count);
        }
        var elements =
                new ArrayList<Object>(Arrays.stream(numbers, 0, count).boxed().toList());
        for (; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            elements.add(value(token));
        }
        return elements;
    }
}
