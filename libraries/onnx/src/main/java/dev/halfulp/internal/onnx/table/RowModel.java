package dev.halfulp.internal.onnx.table;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelTraits;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A model that scores the rows of tables. It is safe to share between threads, and closing it closes the model. */
public final class RowModel implements AutoCloseable {
    /** Reads the private field of {@link Model}, whose traits are no part of the public API. */
    private static final VarHandle TRAITS;

    static {
        try {
            TRAITS = MethodHandles.privateLookupIn(Model.class, MethodHandles.lookup())
                    .findVarHandle(Model.class, "traits", ModelTraits.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Model has no traits", e);
        }
    }

    private final Device device;
    private final Model model;
    private final ModelTraits traits;
    private final Map<String, List<Categories>> categories = new HashMap<>();

    /** The model of {@link ModelTraits#forestInputs}, once it has been needed. */
    private Model probe;

    public RowModel(Device device, Model model) {
        this.device = device;
        this.model = model;
        traits = (ModelTraits) TRAITS.get(model);
        traits.categories()
                .forEach((input, columns) -> categories.put(
                        input, columns.stream().map(Categories::new).toList()));
    }

    public Model model() {
        return model;
    }

    public ModelTraits traits() {
        return traits;
    }

    /** The model's inputs. It throws if they cannot be made from the rows of a table. */
    public List<RowShape> inputs() {
        if (model.inputs().isEmpty()) {
            throw new IllegalArgumentException("the model has no inputs");
        }
        return model.inputs().stream().map(RowShape::ofInput).toList();
    }

    /** An empty array for some values of an input. */
    public Elements elements(RowShape input, int length) {
        return new Elements(input.type(), length, categories.getOrDefault(input.name(), List.of(Categories.NONE)));
    }

    /**
     * Computes some outputs for each row by itself. It refuses rows that the model is known to score differently from
     * the library that trained it.
     */
    public Map<String, Tensor> run(Map<String, Tensor> inputs, Set<String> outputs) {
        if (traits.forestInputs().isPresent()
                && inputs.entrySet().stream().anyMatch(input -> mayBeMissing(input.getKey(), input.getValue()))
                && probe().runRows(inputs).values().stream().anyMatch(RowModel::hasNaN)) {
            throw new IllegalArgumentException(
                    "a missing value reaches a forest of scikit-learn's, whose ONNX file does not say which"
                            + " way its trees send one; fill it in, or export the forest behind an imputer");
        }
        return model.runRows(inputs, outputs);
    }

    /** An encoder may turn the category of missing strings into NaN. */
    private boolean mayBeMissing(String input, Tensor values) {
        return values.type() == ElementType.STRING
                ? categories.getOrDefault(input, List.of()).stream().anyMatch(Categories::hasMissing)
                : hasNaN(values);
    }

    private static boolean hasNaN(Tensor tensor) {
        for (float value : tensor.toFloatArray()) {
            if (Float.isNaN(value)) {
                return true;
            }
        }
        return false;
    }

    private synchronized Model probe() {
        if (probe == null) {
            probe = Model.load(device, traits.forestInputs().orElseThrow());
        }
        return probe;
    }

    @Override
    public synchronized void close() {
        model.close();
        if (probe != null) {
            probe.close();
        }
    }
}
