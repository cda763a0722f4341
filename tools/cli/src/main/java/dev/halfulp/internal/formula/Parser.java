package dev.halfulp.internal.formula;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recursive descent, with Python's precedence. */
final class Parser {
    /** These bound the recursion here and in everything that walks a formula. */
    private static final int MAX_NESTING = 100;

    private static final int MAX_OPERATIONS = 1024;

    private static final Pattern TOKEN = Pattern.compile(
            "0[xX][\\p{XDigit}.]++[pP][+-]?+\\d++|[\\d.]++([eE][+-]?+\\d++)?+|[\\p{L}_][\\p{L}\\p{N}_]*+|[<>=!]=|\\*\\*|\\S");

    /** The function of each operator, loosest first. */
    private static final List<Map<String, String>> OPERATORS = List.of(
            Map.of(
                    "<",
                    "less",
                    "<=",
                    "less_equal",
                    ">",
                    "greater",
                    ">=",
                    "greater_equal",
                    "==",
                    "equal",
                    "!=",
                    "not_equal"),
            Map.of("|", "logical_or"),
            Map.of("&", "logical_and"),
            Map.of("+", "add", "-", "subtract"),
            Map.of("*", "multiply", "/", "divide", "@", "dot"));

    /** What follows the name of a keyword argument. */
    private static final Pattern ASSIGNMENT = Pattern.compile("\\s*+=(?!=)");

    private final String text;
    private final Matcher tokens;

    /** The next token, which is empty at the end. */
    private String token;

    private int nesting;
    private int operations;

    Parser(String text) {
        this.text = text;
        tokens = TOKEN.matcher(text);
        advance();
    }

    Formula parse() {
        Formula formula = binary(0);
        if (!token.isEmpty()) {
            throw expected("an operator");
        }
        return formula;
    }

    /** The operators of one level and of those that bind tighter. */
    private Formula binary(int level) {
        if (level == OPERATORS.size()) {
            return signed();
        }
        Formula left = binary(level + 1);
        while (OPERATORS.get(level).containsKey(token)) {
            left = call(OPERATORS.get(level).get(advance()), List.of(left, binary(level + 1)));
            if (level == 0 && OPERATORS.getFirst().containsKey(token)) {
                throw new IllegalArgumentException("bad expression: comparisons do not chain; write (a < b) & (b < c)");
            }
        }
        return left;
    }

    private Formula signed() {
        if (++nesting > MAX_NESTING) {
            throw new IllegalArgumentException("an expression may nest at most " + MAX_NESTING + " deep");
        }
        Formula result;
        if (accept("-")) {
            result = call("negative", List.of(signed()));
        } else if (accept("~")) {
            result = call("logical_not", List.of(signed()));
        } else {
            result = accept("+") ? signed() : power();
        }
        nesting--;
        return result;
    }

    private Formula power() {
        Formula base = primary();
        while (accept(".")) {
            require("T");
            base = call("transpose", List.of(base));
        }
        return accept("**") ? call("pow", List.of(base, signed())) : base;
    }

    private Formula primary() {
        if (Numbers.isNumber(token)) {
            return new Formula.Numeral(advance());
        } else if (accept("(")) {
            Formula inner = binary(0);
            require(")");
            return inner;
        } else if (token.isEmpty() || !(Character.isLetter(token.codePointAt(0)) || token.startsWith("_"))) {
            throw expected("a number, a name or '('");
        }
        String name = advance();
        return accept("(") ? function(name) : new Formula.Name(name);
    }

    private Formula function(String name) {
        var arguments = new ArrayList<Formula>();
        OptionalInt axis = OptionalInt.empty();
        boolean keepsAxis = false;
        do {
            if (token.isEmpty()
                    || !ASSIGNMENT
                            .matcher(text)
                            .region(tokens.end(), text.length())
                            .lookingAt()) {
                arguments.add(binary(0));
            } else if (accept("axis")) {
                require("=");
                axis = OptionalInt.of(
                        (accept("-") ? -1 : 1) * Integer.parseInt(matching("\\d{1,2}", "a small whole number")));
            } else {
                matching("keepdims", "axis or keepdims");
                require("=");
                keepsAxis = matching("[Tt]rue|[Ff]alse|[01]", "True or False").matches("[Tt1].*");
            }
        } while (accept(","));
        require(")");
        return call(name, List.copyOf(arguments), axis, keepsAxis);
    }

    private String matching(String pattern, String meaning) {
        if (!token.matches(pattern)) {
            throw expected(meaning);
        }
        return advance();
    }

    private Formula call(String name, List<Formula> arguments) {
        return call(name, arguments, OptionalInt.empty(), false);
    }

    private Formula call(String name, List<Formula> arguments, OptionalInt axis, boolean keepsAxis) {
        if (++operations > MAX_OPERATIONS) {
            throw new IllegalArgumentException("an expression may have at most " + MAX_OPERATIONS + " operations");
        }
        return Functions.call(name, arguments, axis, keepsAxis);
    }

    /** Moves on, and gives the token that it has passed. */
    private String advance() {
        String passed = token;
        token = tokens.find() ? tokens.group() : "";
        return passed;
    }

    private boolean accept(String symbol) {
        boolean found = token.equals(symbol);
        if (found) {
            advance();
        }
        return found;
    }

    private void require(String symbol) {
        if (!accept(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    private IllegalArgumentException expected(String what) {
        String found = token.isEmpty()
                ? "at its end"
                : "at character " + (tokens.start() + 1) + ", not " + FormatException.quote(token);
        return new IllegalArgumentException("bad expression: expected " + what + " " + found);
    }
}
