package dev.halfulp.internal.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.onnx.table.Table;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The objects or arrays of a text of JSON Lines, each as its fields. */
final class JsonRecords {
    /** The name of the one field of a line that is an array. */
    static final String UNNAMED = "value";

    /** Python writes NaN and the infinities as bare words. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    /** A number keeps its digits, so that it is rounded once. A null is of the kind ANY, and a list within a list of the kind OTHER. */
    record Cell(Table.Kind kind, String text) {
        static final Cell NULL = new Cell(Table.Kind.ANY, "");
    }

    /** One cell, or a list of any number. */
    record Value(List<Cell> cells, boolean list) {}

    /** The fields of an object within an object have dots in their names. */
    record Line(long number, Map<String, Value> fields) {}

    private final String file;
    private final JsonParser parser;

    JsonRecords(String file, Reader text) {
        this.file = file;
        try {
            parser = JSON.createParser(text).enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
        } catch (IOException e) {
            throw new FormatException(file, e);
        }
    }

    /** The next line, or null at the end. */
    Line next() {
        try {
            JsonToken start = parser.nextToken();
            if (start == null) {
                return null;
            }
            var line = new Line(parser.currentTokenLocation().getLineNr(), new LinkedHashMap<>());
            if (!start.isStructStart()) {
                throw new FormatException(file, line.number(), "it is neither an object nor an array");
            }
            read(start == JsonToken.START_ARRAY ? UNNAMED : null, line.fields());
            Value bare = start == JsonToken.START_ARRAY ? line.fields().get(UNNAMED) : null;
            if (bare != null && bare.cells().stream().anyMatch(cell -> cell.kind() == Table.Kind.OTHER)) {
                throw new FormatException(
                        file, line.number(), "it is an array of records; JSON Lines has one on each line");
            }
            return line;
        } catch (JsonProcessingException e) {
            throw new FormatException(
                    file,
                    parser.currentLocation().getLineNr(),
                    "it is not JSON Lines: " + e.getOriginalMessage().split(":| \\(start", 2)[0]);
        } catch (IOException e) {
            throw new FormatException(file, e);
        }
    }

    private void read(String name, Map<String, Value> fields) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                read(name == null ? field : name + "." + field, fields);
            }
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            var cells = new ArrayList<Cell>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                cells.add(cell());
            }
            fields.put(name, new Value(cells, true));
        } else {
            fields.put(name, new Value(List.of(cell()), false));
        }
    }

    private Cell cell() throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_NULL -> Cell.NULL;
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Cell(Table.Kind.NUMBER, parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> new Cell(Table.Kind.BOOLEAN, parser.getText());
            case VALUE_STRING -> new Cell(Table.Kind.TEXT, parser.getText());
            default -> {
                parser.skipChildren();
                yield new Cell(Table.Kind.OTHER, "");
            }
        };
    }
}
