package dev.halfulp.internal.ptx;

import dev.halfulp.internal.ir.ForeignFunction;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A vendor's or a user's {@code .func}, taken apart so that its body can replace each call. ptxas would not inline it,
 * and a benchmark must not charge a contender for a call.
 */
final class PtxFunction {
    private static final Pattern DECLARATION =
            Pattern.compile("\\.(?:reg|local|param)\\s+(?:\\.align\\s+\\d+\\s+|\\.\\w+\\s+)++([^;]+);");
    private static final Pattern LABEL = Pattern.compile("(?m)^\\s*([$\\w]+)\\s*:");
    private static final Pattern NAME = Pattern.compile("(?<![.\\w$%])[%$A-Za-z_][\\w$]*");

    /** The module without the function. */
    final String surroundings;

    private final String symbol;
    private final String body;

    /** The width of the result and of each parameter. */
    private final int bits;

    /** The result, then the parameters. */
    private final List<String> formals;

    PtxFunction(ForeignFunction function) {
        symbol = function.symbol();
        String source = function.source()
                .replaceAll("(?s)/\\*.*?\\*/", " ")
                .replaceAll("//.*", "")
                .replaceAll("(?m)^\\s*\\.loc\\s.*", "");
        Matcher head = Pattern.compile("(?:\\.(?:visible|weak)\\s+)?\\.func\\s*\\(([^)]*)\\)\\s*"
                        + Pattern.quote(symbol) + "\\s*\\(([^)]*)\\)\\s*\\{")
                .matcher(source);
        if (!head.find()) {
            throw new IllegalArgumentException("the PTX has no .func " + symbol + " that returns a value");
        }
        int end = head.end();
        for (int depth = 1; depth > 0; end++) {
            if (end == source.length()) {
                throw new IllegalArgumentException("the PTX of " + symbol + " lacks a closing brace");
            }
            depth += source.charAt(end) == '{' ? 1 : source.charAt(end) == '}' ? -1 : 0;
        }
        surroundings = source.substring(0, head.start()) + source.substring(end);
        bits = head.group(1).matches("(?s).*\\.[bfsu]64\\s.*") ? Double.SIZE : Float.SIZE;
        formals = Stream.of((head.group(1) + "," + head.group(2)).split(","))
                .map(formal -> formal.strip().replaceAll("(?s).*\\s", ""))
                .toList();
        String formal = formals.stream()
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "\\[\\s*(", ")\\s*(?:\\+\\s*0\\s*)?]"));
        body = source.substring(head.end(), end - 1)
                .replaceAll("ld\\.param\\.[bfsu](32|64)\\s+([^,;]+),\\s*" + formal, "mov.b$1 $2, $3")
                .replaceAll("st\\.param\\.[bfsu](32|64)\\s+" + formal, "mov.b$1 $2")
                .replaceAll("\\bret(\\.uni)?\\s*;", "bra \\$return;");
    }

    /** The body, with a tag in every name that it declares. */
    String inline(String result, List<String> arguments, String tag) {
        if (arguments.size() != formals.size() - 1) {
            throw new IllegalArgumentException(
                    symbol + " has " + (formals.size() - 1) + " parameters, not " + arguments.size());
        }
        String own = ".reg .b" + bits + " " + String.join(", ", formals) + ";\n";
        Set<String> declared = declaredNames(own + body + "\n$return:");
        UnaryOperator<String> tagged = text -> NAME.matcher(text)
                .replaceAll(name -> Matcher.quoteReplacement(
                        declared.contains(name.group())
                                        || declared.contains(name.group().replaceAll("\\d+$", "") + "<")
                                        || (declared.contains(name.group() + "<") && text.startsWith("<", name.end()))
                                ? "$" + tag + "_" + name.group().replace("%", "")
                                : name.group()));
        var text = new StringBuilder("  {\n  " + tagged.apply(own));
        for (int k = 0; k < arguments.size(); k++) {
            text.append("  mov.b" + bits + " " + tagged.apply(formals.get(k + 1)) + ", " + arguments.get(k) + ";\n");
        }
        return text + tagged.apply(body + "\n$return:\n") + "  mov.b" + bits + " " + result + ", "
                + tagged.apply(formals.getFirst()) + ";\n  }\n";
    }

    /** A family of registers such as {@code %r<9>} is listed as {@code %r<}. */
    private static Set<String> declaredNames(String text) {
        Stream<String> variables = DECLARATION
                .matcher(text)
                .results()
                .flatMap(declaration -> Stream.of(declaration.group(1).split(",")))
                .map(name -> name.strip().replaceAll("(?<=<).*|\\[.*", ""));
        return Stream.concat(variables, LABEL.matcher(text).results().map(label -> label.group(1)))
                .collect(Collectors.toSet());
    }
}
