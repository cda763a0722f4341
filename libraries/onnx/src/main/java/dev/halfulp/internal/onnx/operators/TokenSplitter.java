package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Cuts a text into tokens, as the attributes of ONNX Runtime's {@code Tokenizer} say. */
final class TokenSplitter {
    private static final String START = "\2";
    private static final String END = "\3";

    private final boolean marks;
    private final long fewestCharacters;
    private final String padding;

    /** Either a token's pattern, or else those of the separators. */
    private final Optional<Pattern> token;

    private final List<Pattern> separators;

    TokenSplitter(Node node) {
        marks = node.flag("mark", false);
        fewestCharacters = Math.max(node.integer("mincharnum", 1), 1);
        padding = node.tensor("pad_value").reshape().strings()[0];
        List<String> between =
                List.of(node.find("separators").map(HostTensor::strings).orElse(new String[0]));
        node.ignore("tokenexp");
        Optional<String> within = between.isEmpty()
                ? Optional.of(node.tensor("tokenexp").reshape().strings()[0])
                : Optional.empty();
        boolean byCharacter = between.equals(List.of("")) || within.equals(Optional.of("."));
        token = (byCharacter ? Optional.of("(?s).") : within).map(expression -> compile(node, expression));
        separators =
                between.stream().map(expression -> compile(node, expression)).toList();
    }

    /** Java would read a POSIX class as the letters of its name. */
    private static Pattern compile(Node node, String expression) {
        try {
            if (!Pattern.compile("\\[:\\^?[a-z]+:]").matcher(expression).find()) {
                return Pattern.compile(expression, Pattern.UNIX_LINES | Pattern.UNICODE_CASE);
            }
        } catch (PatternSyntaxException _) {
            // It is refused with the rest of what the model has that is not supported.
        }
        node.refuse("the expression " + expression);
        return Pattern.compile("");
    }

    List<String> of(String text) {
        var tokens = new ArrayList<String>();
        try {
            tokens.addAll(token.isPresent() ? matches(token.get(), text) : pieces(text));
        } catch (StackOverflowError _) {
            throw new IllegalArgumentException(
                    "a text of " + text.length() + " characters is too long for the model's regular expression");
        }
        if (marks) {
            tokens.addFirst(START);
            tokens.add(END);
        }
        return tokens;
    }

    private List<String> matches(Pattern pattern, String text) {
        var found = new ArrayList<String>();
        for (Matcher matcher = pattern.matcher(text); matcher.find(); ) {
            found.add(matcher.group());
        }
        found.removeIf(this::isTooShort);
        return found;
    }

    private List<String> pieces(String text) {
        List<String> pieces = List.of(text);
        for (Pattern separator : separators) {
            pieces = pieces.stream()
                    .flatMap(separator::splitAsStream)
                    .filter(piece -> !isTooShort(piece))
                    .toList();
        }
        return pieces;
    }

    private boolean isTooShort(String piece) {
        return piece.codePointCount(0, piece.length()) < fewestCharacters;
    }

    /** The tokens of each text along a new last axis, padded to the most that any has. */
    HostTensor padded(HostTensor texts) {
        List<List<String>> tokens = Stream.of(texts.strings()).map(this::of).toList();
        int most = tokens.stream().mapToInt(List::size).max().orElse(0);
        int rank = texts.shape().length;
        HostTensor result = HostTensor.blank(DataType.STRING, Shapes.splice(texts.shape(), rank, rank, most));
        var all = (String[]) result.array();
        Arrays.fill(all, padding);
        for (int text = 0; text < tokens.size(); text++) {
            System.arraycopy(
                    tokens.get(text).toArray(),
                    0,
                    all,
                    text * most,
                    tokens.get(text).size());
        }
        return result;
    }
}
