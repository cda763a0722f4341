package dev.halfulp.internal.formula;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recursive descent, with Python's precedence. */
final class Parser {
    /** These bound the recursion here and in everything that walks a formula. */
    private static final int MAX_NESTING = 100;

    private static final int MAX_OPERATIONS = 1024;

    private static final Pattern TOKEN = Pattern.compile(
            "0[xX][\\p{XDigit}.]++[pP][+-]?+\\d++|[\\d.]++([eE][+-]?+\\d++)?+|[\\p{L}_][\\p{L}\\p{N}_]*+|\\S");

    private final Matcher tokens;

    /** The next token, which is empty at the end. */
    private String token;

    private int nesting;
    private int operations;

    Parser(String text) {
        tokens = TOKEN.matcher(text);
        advance();
    }

    Formula parse() {
        Formula formula = sum();
        if (!token.isEmpty()) {
            throw expected("an operator");
        }
        return formula;
    }

    private Formula sum() {
        Formula left = product();
        while (token.equals("+") || token.equals("-")) {
            left = call(advance().equals("+") ? "add" : "subtract", List.of(left, product()));
        }
        return left;
    }

    private Formula product() {
        Formula left = signed();
        while (token.equals("*") || token.equals("/")) {
            left = call(advance().equals("*") ? "multiply" : "divide", List.of(left, signed()));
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
        } else {
            result = accept("+") ? signed() : primary();
        }
        nesting--;
        return result;
    }

    private Formula primary() {
        if (Numbers.isNumber(token)) {
            return new Formula.Numeral(advance());
        } else if (accept("(")) {
            Formula inner = sum();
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
        do {
            arguments.add(sum());
        } while (accept(","));
        require(")");
        return call(name, List.copyOf(arguments));
    }

    private Formula call(String name, List<Formula> arguments) {
        if (++operations > MAX_OPERATIONS) {
            throw new IllegalArgumentException("an expression may have at most " + MAX_OPERATIONS + " operations");
        }
        return Functions.call(name, arguments);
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
