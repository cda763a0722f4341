package dev.halfulp.internal.text.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** A value in a JSON file. Asking for a type that it does not have throws an IllegalArgumentException. */
public final class Json {
    /** The keys of a vocabulary each occur once, so a table of them would only take time. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final Json parent;

    /** The file's name, a member's name or an element's index. */
    private final Object key;

    /** A Map, List, String, BigDecimal or Boolean; null for JSON's null and for a member that is not there. */
    private final Object value;

    private Json(Json parent, Object key, Object value) {
        this.parent = parent;
        this.key = key;
        this.value = value;
    }

    public static Json read(Path file) throws IOException {
        try (InputStream stream = Files.newInputStream(file)) {
            return read(file, stream);
        }
    }

    /** Reads a part of a file. */
    public static Json read(Path file, InputStream stream) throws IOException {
        try (JsonParser parser = FACTORY.createParser(stream)) {
            if (parser.nextToken() == null) {
                throw new IllegalArgumentException(file + " is empty");
            }
            return new Json(null, file, parse(parser));
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            throw new IllegalArgumentException(
                    file + " is not valid JSON, or it is cut short"
                            + (place == null
                                    ? ""
                                    : ", at line " + place.getLineNr() + ", column " + place.getColumnNr()),
                    e);
        } catch (NumberFormatException | CharConversionException e) {
            throw new IllegalArgumentException(file + " is not valid JSON: " + e.getMessage(), e);
        }
    }

    /** The contents of a file, or an absent value if there is no such file. */
    public static Json readIfPresent(Path file) throws IOException {
        return Files.exists(file) ? read(file) : new Json(null, file, null);
    }

    private static Object parse(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                var members = new LinkedHashMap<String, Object>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String name = parser.currentName();
                    parser.nextToken();
                    members.put(name, parse(parser));
                }
                yield members;
            }
            case START_ARRAY -> {
                var elements = new ArrayList<Object>(2);
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(parse(parser));
                }
                yield elements;
            }
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    public boolean isAbsent() {
        return value == null;
    }

    public boolean isString() {
        return value instanceof String;
    }

    public boolean isArray() {
        return value instanceof List;
    }

    /** A member of an object. Each member of an absent value is absent. */
    public Json get(String name) {
        return new Json(
                this, name, isAbsent() ? null : as(Map.class, "an object").get(name));
    }

    public Json get(int index) {
        List<?> elements = as(List.class, "an array");
        return new Json(this, index, index < elements.size() ? elements.get(index) : null);
    }

    /** The elements of an array, or none for an absent value. */
    public List<Json> elements() {
        return isAbsent()
                ? List.of()
                : IntStream.range(0, as(List.class, "an array").size())
                        .mapToObj(this::get)
                        .toList();
    }

    /** Visits the members of an object in the file's order, or none for an absent value. */
    public void forEachMember(BiConsumer<String, Json> action) {
        if (!isAbsent()) {
            Map<?, ?> members = as(Map.class, "an object");
            members.forEach((name, member) -> action.accept((String) name, new Json(this, name, member)));
        }
    }

    /** This value, or another if it is absent. */
    public Json or(Json other) {
        return isAbsent() ? other : this;
    }

    public String string() {
        return as(String.class, "a string");
    }

    public String string(String otherwise) {
        return isAbsent() ? otherwise : string();
    }

    public boolean flag(boolean otherwise) {
        return isAbsent() ? otherwise : as(Boolean.class, "true or false");
    }

    public BigDecimal number() {
        return as(BigDecimal.class, "a number");
    }

    /** An int that is not negative. */
    public int count() {
        double number = number().doubleValue();
        if (number < 0 || number != (int) number) {
            throw fault("must be a whole number from 0 to " + Integer.MAX_VALUE);
        }
        return (int) number;
    }

    public int count(int otherwise) {
        return isAbsent() ? otherwise : count();
    }

    private <T> T as(Class<T> type, String words) {
        if (!type.isInstance(value)) {
            throw fault(isAbsent() ? "is missing" : "must be " + words);
        }
        return type.cast(value);
    }

    /** An exception whose message is the file, the path to this value, and then some words. */
    public IllegalArgumentException fault(String words) {
        return new IllegalArgumentException(place() + " " + words);
    }

    /** The exception for a string that names something unknown. */
    public IllegalArgumentException unsupported() {
        return fault("is '" + string() + "', which is not supported");
    }

    private String place() {
        if (parent == null) {
            return key.toString();
        }
        return parent.place()
                + (parent.parent == null ? ": " : key instanceof String ? "." : "")
                + (key instanceof String ? key : "[" + key + "]");
    }
}
