package dev.halfulp.internal.onnx.boosters;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;

/**
 * A part of a parsed file, whose errors say where it is. Its value is a map, a list, an array of doubles, a double, a string or null.
 * Both libraries also write numbers, and lists of them, as text.
 */
record Document(String path, Object value) {
    private static final String SEPARATORS = " ,[]()";

    Document(Object value) {
        this("", value);
    }

    IllegalArgumentException fault(String what) {
        return new IllegalArgumentException("it is inconsistent: " + (path.isEmpty() ? "the file" : path) + " " + what);
    }

    boolean has(String name) {
        return find(name).isPresent();
    }

    Optional<Document> find(String name) {
        if (!(value instanceof Map<?, ?> fields)) {
            throw fault("has no fields");
        }
        return Optional.ofNullable(fields.get(name))
                .map(field -> new Document(path.isEmpty() ? name : path + "." + name, field));
    }

    Document get(String name) {
        return find(name).orElseThrow(() -> fault("lacks " + name));
    }

    List<Document> elements() {
        List<?> list = switch (value) {
            case List<?> given -> given;
            case double[] numbers -> Arrays.stream(numbers).boxed().toList();
            case null, default -> throw fault("is not a list");
        };
        var elements = new Document[list.size()];
        Arrays.setAll(elements, k -> new Document(path + "[" + k + "]", list.get(k)));
        return List.of(elements);
    }

    String text() {
        if (value instanceof String text) {
            return text;
        }
        throw fault("is not text");
    }

    List<String> texts() {
        return elements().stream().map(Document::text).toList();
    }

    double[] numbers() {
        return switch (value) {
            case double[] numbers -> numbers;
            case Double number -> new double[] {number};
            case String text -> {
                var words = new StringTokenizer(text, SEPARATORS);
                var numbers = new double[words.countTokens()];
                Arrays.setAll(numbers, _ -> parse(words.nextToken()));
                yield numbers;
            }
            case null, default -> throw fault("is not numbers");
        };
    }

    private double parse(String word) {
        try {
            return Character.isLetter(word.charAt(word.length() - 1))
                    ? switch (word.toLowerCase(Locale.ROOT)) {
                        case "inf", "infinity" -> Double.POSITIVE_INFINITY;
                        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
                        case "nan", "-nan" -> Double.NaN;
                        default -> throw new NumberFormatException();
                    }
                    : Double.parseDouble(word);
        } catch (NumberFormatException _) {
            throw fault("is not numbers");
        }
    }

    double[] numbers(long count) {
        double[] numbers = numbers();
        if (numbers.length != count) {
            throw fault("has " + numbers.length + " numbers, not " + count);
        }
        return numbers;
    }

    double number() {
        return numbers(1)[0];
    }

    int integer(int least, int most) {
        return integers(1, least, most)[0];
    }

    int[] integers(long count, int least, int most) {
        return within(numbers(count), least, most);
    }

    int[] integers(int least, int most) {
        return within(numbers(), least, most);
    }

    private int[] within(double[] numbers, int least, int most) {
        var integers = new int[numbers.length];
        for (int k = 0; k < numbers.length; k++) {
            integers[k] = (int) numbers[k];
            if (integers[k] != numbers[k] || integers[k] < least || integers[k] > most) {
                throw fault("has " + numbers[k] + " where an integer from " + least + " to " + most + " belongs");
            }
        }
        return integers;
    }
}
