package dev.halfulp.internal.onnx.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the columns in which pandas has saved the index of a data frame. */
public final class PandasIndex {
    private static final String KEY = "pandas";

    private PandasIndex() {}

    /** Tells the names of those columns, by the metadata in a Parquet file's footer. */
    public static Predicate<String> of(Map<String, String> metadata) {
        Set<String> named = metadata.get(KEY) == null ? Set.of() : namesIn(metadata.get(KEY));
        // Other programs drop the metadata and keep the name that an unnamed index gets.
        return name -> named.contains(name) || (name.startsWith("__index_level_") && name.endsWith("__"));
    }

    private static Set<String> namesIn(String metadata) {
        var named = new HashSet<String>();
        try (JsonParser json = new JsonFactory().createParser(metadata)) {
            json.nextToken();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_ARRAY && field.equals("index_columns")) {
                    // An index that only counts the rows is an object here, and has no column.
                    for (; json.nextToken() != JsonToken.END_ARRAY; json.skipChildren()) {
                        if (json.currentToken() == JsonToken.VALUE_STRING) {
                            named.add(json.getText());
                        }
                    }
                    break;
                }
                json.skipChildren();
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("the metadata that pandas saved is not JSON", e);
        }
        return named;
    }
}
