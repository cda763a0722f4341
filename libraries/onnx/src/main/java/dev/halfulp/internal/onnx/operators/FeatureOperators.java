package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** The operators of {@code ai.onnx.ml} that prepare features and look labels up. */
final class FeatureOperators {
    private FeatureOperators() {}

    static void addTo(Operators table) {
        table.addMl("Scaler", 1, 1, FeatureOperators::scaler);
        table.addMl("Imputer", 1, 1, FeatureOperators::imputer);
        table.addMl("Normalizer", 1, 1, FeatureOperators::normalizer);
        table.addMl("Binarizer", 1, 1, FeatureOperators::binarizer);
        table.addMl("OneHotEncoder", 1, 1, FeatureOperators::oneHotEncoder);
        table.addMl("LabelEncoder", 1, 1, FeatureOperators::labelEncoder);
        table.addMl(
                "ArrayFeatureExtractor",
                2,
                1,
                _ -> Lowering.of(in -> {
                    Term x = rows(in.get(0));
                    return Moves.gather(x, x.rank() - 1, Moves.reshape(in.get(1), in.get(1).length));
                }));
        table.addMl("FeatureVectorizer", 1, Integer.MAX_VALUE, 1, FeatureOperators::vectorizer);
        table.addMl("ZipMap", 1, 1, node -> {
            int classes =
                    node.tensor("classlabels_int64s", "classlabels_strings").length();
            return Lowering.of(in -> {
                if (in.get(0).columns() != classes) {
                    throw new IllegalArgumentException("it has " + classes + " labels for " + in.get(0));
                }
                return rows(in.get(0));
            });
        });
    }

    /** A vector is one row. */
    static Term rows(Term x) {
        return x.rank() < 2 ? Moves.reshape(x, 1, x.length) : x;
    }

    /** Checks that there is one value for each feature, or one for all. */
    private static Term perFeature(Term values, Term x) {
        if (values.length != 1 && values.length != x.columns()) {
            throw new IllegalArgumentException("it has values for " + values.length + " features, but is given " + x);
        }
        return cast(values.length == 1 ? Moves.reshape(values) : Moves.reshape(values, values.length), x.type);
    }

    /** Lays its inputs side by side as f32, each cut or padded with zeros to its stated width. */
    private static Lowering vectorizer(Node node) {
        long[] widths = node.tensor("inputdimensions").longs();
        if (widths.length != node.inputs.size()
                || LongStream.of(widths).anyMatch(width -> width < 0 || width > Shapes.MAX_ELEMENTS)) {
            throw new IllegalArgumentException(
                    "its " + node.inputs.size() + " inputs cannot have the widths " + Arrays.toString(widths));
        }
        return Lowering.of(in -> {
            var parts = new ArrayList<Term>();
            for (int k = 0; k < widths.length; k++) {
                Term x = rows(cast(in.get(k), DataType.F32));
                long width = Shapes.length(x.shape, 1, x.rank());
                parts.add(Moves.pad(Moves.reshape(x, x.shape[0], width), 1, 0, widths[k] - width));
            }
            return Moves.concat(parts, 1);
        });
    }

    private static Lowering scaler(Node node) {
        Term offset = Term.weights(node.find("offset").orElse(HostTensor.blank(DataType.F32)));
        Term scale = Term.weights(node.find("scale").orElse(HostTensor.ofDoubles(DataType.F32, new long[0], 1)));
        return Lowering.of(in -> {
            Term x = in.get(0).type == DataType.F64 ? in.get(0) : cast(in.get(0), DataType.F32);
            return cast(Arithmetic.mul(Arithmetic.sub(x, perFeature(offset, x)), perFeature(scale, x)), DataType.F32);
        });
    }

    private static Lowering imputer(Node node) {
        Term values = Term.weights(node.tensor("imputed_value_floats", "imputed_value_int64s"));
        double ofFloats = node.number("replaced_value_float", 0);
        Term ofIntegers = Term.known(
                HostTensor.ofLongs(DataType.INT64, new long[0], new long[] {node.integer("replaced_value_int64", 0)}));
        return Lowering.of(in -> {
            Term x = in.get(0);
            Term missing = x.type.isFloat() && Double.isNaN(ofFloats)
                    ? Arithmetic.differs(x, x)
                    : Arithmetic.equal(x, x.type.isFloat() ? like(x, ofFloats) : cast(ofIntegers, x.type));
            return Arithmetic.where(missing, perFeature(values, x), x);
        });
    }

    private static Lowering normalizer(Node node) {
        String kind = node.choice("norm", "MAX", "L1", "L2");
        return Lowering.of(in -> {
            Term x = rows(cast(in.get(0), DataType.F32));
            return Moves.reshape(AxisOperators.normalize(x, x.rank() - 1, kind), in.get(0).shape);
        });
    }

    private static Lowering binarizer(Node node) {
        Term threshold = Term.scalar(DataType.F32, node.number("threshold", 0));
        return Lowering.of(in -> {
            Term x = in.get(0).type.isFloat() ? in.get(0) : cast(in.get(0), DataType.F64);
            return cast(Arithmetic.less(cast(threshold, x.type), x), in.get(0).type);
        });
    }

    private static Lowering oneHotEncoder(Node node) {
        HostTensor categories = node.tensor("cats_int64s", "cats_strings");
        boolean allowsUnknown = node.flag("zeros", true);
        var dictionary = new Dictionary(categories);
        int count = categories.length();
        Term known = Term.weights(categories.reshape(count));
        return Lowering.of(in -> {
            Term x = in.get(0).type.isFloat() ? cast(in.get(0), DataType.INT64) : in.get(0);
            dictionary.requireKeys(x.type);
            if (allowsUnknown && x.type.isInteger() && dictionary.hasNoRepeats()) {
                return oneHot(cast(x, categories.type()), known);
            }
            Term found = Term.onHost(
                    DataType.INT32,
                    tensors -> {
                        long[] positions = dictionary.find(tensors.getFirst());
                        for (int k = 0; !allowsUnknown && k < positions.length; k++) {
                            if (positions[k] == count) {
                                throw new IllegalArgumentException("'"
                                        + tensors.getFirst().strings()[k] + "' is not one of the model's categories");
                            }
                        }
                        return HostTensor.ofLongs(
                                DataType.INT32, tensors.getFirst().shape(), positions);
                    },
                    x);
            return oneHot(found, Moves.range(count));
        });
    }

    private static Term oneHot(Term x, Term categories) {
        return cast(
                Arithmetic.equal(Moves.reshape(x, Shapes.splice(x.shape, x.rank(), x.rank(), 1)), categories),
                DataType.F32);
    }

    private static Lowering labelEncoder(Node node) {
        Optional<HostTensor> classes = node.find("classes_strings");
        if (classes.isEmpty()) {
            UnaryOperator<Term> encoder = encoder(
                    node,
                    node.tensor("keys_tensor", "keys_strings", "keys_int64s", "keys_floats"),
                    node.tensor("values_tensor", "values_strings", "values_int64s", "values_floats"));
            return Lowering.of(in -> encoder.apply(in.get(0)));
        }
        // The first version turns strings into their positions, and positions into strings.
        HostTensor positions = HostTensor.vector(
                DataType.INT64, LongStream.range(0, classes.get().length()).toArray());
        UnaryOperator<Term> encoder = encoder(node, classes.get(), positions);
        UnaryOperator<Term> decoder = encoder(node, positions, classes.get());
        return Lowering.of(in -> (in.get(0).type == DataType.STRING ? encoder : decoder).apply(in.get(0)));
    }

    private static UnaryOperator<Term> encoder(Node node, HostTensor keys, HostTensor values) {
        if (keys.length() != values.length()) {
            throw new IllegalArgumentException("it has " + keys.length() + " keys and " + values.length() + " values");
        }
        node.ignore("default_string", "default_int64", "default_float");
        DataType type = values.type();
        HostTensor otherwise = type == DataType.STRING
                ? node.find("default_tensor", "default_string")
                        .orElse(HostTensor.vector(type, new String[] {"_Unused"}))
                : node.find("default_tensor", type.isFloat() ? "default_float" : "default_int64")
                        .orElse(HostTensor.ofDoubles(type, new long[0], type.isFloat() ? -0.0 : -1));
        HostTensor results = HostTensor.join(
                new long[] {values.length() + 1L},
                0,
                List.of(values, otherwise.cast(type).reshape(1)));
        var dictionary = new Dictionary(keys);
        return x -> {
            dictionary.requireKeys(x.type);
            return Term.onHost(
                    type,
                    tensors -> results.take(
                            dictionary.find(tensors.getFirst()),
                            tensors.getFirst().shape()),
                    x);
        };
    }
}
