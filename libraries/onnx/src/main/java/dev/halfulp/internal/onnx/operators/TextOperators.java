package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The operators that make features of texts. They run on the host. */
final class TextOperators {
    private TextOperators() {}

    static void addTo(Operators table) {
        table.add("StringNormalizer", 1, 1, TextOperators::normalizer);
        table.addMicrosoft("Tokenizer", 1, 1, 1, node -> {
            var words = new TokenSplitter(node);
            return Lowering.of(in -> Term.known(words.padded(in.now(requireStrings(in.get(0))))));
        });
        table.add("TfIdfVectorizer", 1, 1, TextOperators::vectorizer);
    }

    private static Term requireStrings(Term x) {
        if (x.type != DataType.STRING) {
            throw new IllegalArgumentException("it needs strings, not " + x);
        }
        return x;
    }

    /** Cases change by Unicode's rules whatever the locale, as they do in Python. */
    private static Lowering normalizer(Node node) {
        node.ignore("locale");
        UnaryOperator<String> lower = text -> text.toLowerCase(Locale.ROOT);
        UnaryOperator<String> change = switch (node.choice("case_change_action", "NONE", "LOWER", "UPPER")) {
            case "LOWER" -> lower;
            case "UPPER" -> text -> text.toUpperCase(Locale.ROOT);
            default -> text -> text;
        };
        UnaryOperator<String> key = node.flag("is_case_sensitive", false) ? text -> text : lower;
        Set<String> stopWords = node.find("stopwords").stream()
                .flatMap(words -> Stream.of(words.strings()))
                .map(key)
                .collect(Collectors.toSet());
        Function<HostTensor, String[]> kept = texts -> Stream.of(texts.strings())
                .filter(text -> stopWords.isEmpty() || !stopWords.contains(key.apply(text)))
                .map(change)
                .toArray(String[]::new);
        return Lowering.of(in -> {
            Term x = requireStrings(in.get(0));
            if (stopWords.isEmpty()) {
                return Term.onHost(x.type, texts -> HostTensor.vector(x.type, kept.apply(texts.getFirst())), x);
            } else if (x.rank() == 0 || x.rows() != 1) {
                throw new IllegalArgumentException("it can take stop words only out of one row, not out of " + x);
            }
            String[] rest = kept.apply(in.now(0));
            return Term.known(new HostTensor(
                    x.type,
                    Shapes.with(x.shape, x.rank() - 1, Math.max(rest.length, 1)),
                    rest.length == 0 ? new String[] {""} : rest));
        });
    }

    /** With its tokenizer, it counts a text's tokens as they are cut. No shape then depends on the texts, so one plan serves all. */
    private static Lowering vectorizer(Node node) {
        var ngrams = new Ngrams(node);
        Optional<TokenSplitter> words = node.tokenizer().map(TokenSplitter::new);
        return Lowering.of(in -> {
            Term x = in.get(0);
            ngrams.tokens.requireKeys(x.type);
            if (words.isEmpty()) {
                return counts(ngrams, x);
            } else if (requireStrings(x).rank() == 0 || x.shape[0] != x.length) {
                Term tokens = Term.known(words.get().padded(in.now(0)));
                return counts(
                        ngrams, Moves.reshape(tokens, tokens.shape[0], Shapes.length(tokens.shape, 1, tokens.rank())));
            }
            return Term.ofLinesOnHost(
                    DataType.F32,
                    ngrams.columns,
                    tensor -> {
                        var texts = (String[]) tensor.array();
                        return ngrams.count(
                                texts.length,
                                row -> ngrams.tokens.find(HostTensor.vector(
                                        x.type, words.get().of(texts[row]).toArray(String[]::new))));
                    },
                    Moves.reshape(x, x.length, 1));
        });
    }

    private static Term counts(Ngrams ngrams, Term x) {
        if (x.rank() != 1 && x.rank() != 2) {
            throw new IllegalArgumentException("it needs one row of tokens or several, not " + x);
        }
        int length = x.columns();
        return Term.ofLinesOnHost(
                DataType.F32,
                ngrams.columns,
                tensor -> {
                    long[] tokens = ngrams.tokens.find(tensor);
                    return ngrams.count(
                            Shapes.length(tensor.shape(), 0, tensor.shape().length - 1),
                            row -> Arrays.copyOfRange(tokens, row * length, (row + 1) * length));
                },
                x);
    }
}
