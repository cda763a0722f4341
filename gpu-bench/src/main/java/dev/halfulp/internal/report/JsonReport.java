package dev.halfulp.internal.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;

/** A report as JSON: each section is an array of objects, under its key. The spread of {@code x} is {@code x_spread}. */
public final class JsonReport {
    private JsonReport() {}

    public static String of(Report report) {
        return print(tree(report));
    }

    public static JsonObject tree(Report report) {
        JsonObject root = document(report.provenance());
        root.addProperty("device", report.device());
        root.addProperty("description", report.description());
        root.addProperty("passed", report.passed());
        var methods = new JsonObject();
        root.add("methods", methods);
        for (Section section : report.sections()) {
            methods.addProperty(section.key(), section.method());
            JsonArray rows = root.asMap()
                    .computeIfAbsent(section.key(), _ -> new JsonArray())
                    .getAsJsonArray();
            for (List<Object> cells : section.rows()) {
                var row = new JsonObject();
                for (int column = 0; column < cells.size(); column++) {
                    String name = section.columns().get(column).replace(' ', '_');
                    if (cells.get(column) instanceof Measurement(double value, double spread)) {
                        row.add(name, cell(value));
                        row.add(name + "_spread", cell(Double.isNaN(spread) ? Section.ABSENT : spread));
                    } else {
                        row.add(name, cell(cells.get(column)));
                    }
                }
                rows.add(row);
            }
        }
        return root;
    }

    /** An object that says which schema it follows. */
    public static JsonObject document() {
        var root = new JsonObject();
        root.addProperty("schema", 1);
        return root;
    }

    /** An object that says which schema it follows, and when the report was made and with what. */
    public static JsonObject document(Provenance provenance) {
        JsonObject root = document();
        root.asMap().putAll(new Gson().toJsonTree(provenance).getAsJsonObject().asMap());
        return root;
    }

    public static String print(JsonObject document) {
        return new GsonBuilder()
                        .setPrettyPrinting()
                        .serializeNulls()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(document) + "\n";
    }

    /** JSON has no infinity, so that is a string. */
    private static JsonElement cell(Object value) {
        if (value.equals(Section.ABSENT)) {
            return JsonNull.INSTANCE;
        }
        return value instanceof Number number && Double.isFinite(number.doubleValue())
                ? new JsonPrimitive(number)
                : new JsonPrimitive(value.toString());
    }
}
