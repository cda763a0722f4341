package dev.halfulp.internal.formula;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.formats.ArrayWriter;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a formula on a device. Everything between two reductions is one kernel.
 *
 * <p>A reduction is a double, and so is arithmetic on reductions and numbers alone. The result rounds once where it
 * meets an array.
 */
public final class Evaluator {
    private final Device device;
    private final DType dtype;
    private final Accuracy accuracy;
    private final Map<String, NdArray> arrays;
    private final Map<String, String> numbers;

    /** Takes the arrays, which all have the given type, and the text of the numbers that names stand for. */
    public Evaluator(
            Device device, DType dtype, Accuracy accuracy, Map<String, NdArray> arrays, Map<String, String> numbers) {
        this.device = device;
        this.dtype = dtype;
        this.accuracy = accuracy;
        this.arrays = arrays;
        this.numbers = numbers;
    }

    public ArrayWriter evaluate(Formula formula) {
        return new ArrayWriter(
                value(formula),
                formula instanceof Formula.Reduce reduce && reduce.reduction().givesIndex());
    }

    private NdArray value(Formula formula) {
        if (formula instanceof Formula.Reduce reduce) {
            try (var kernel = new FusedKernel(reduce.arguments().getFirst())) {
                return NdArray.scalar(DType.F64, reduce.reduction().ofAll(kernel.terms()));
            }
        }
        try (var kernel = new FusedKernel(formula)) {
            NdArray result = NdArray.allocate(kernel.shape, kernel.type);
            kernel.stored().copyTo(result.data());
            return result;
        }
    }

    private List<Long> shapeOf(Formula formula) {
        return switch (formula) {
            case Formula.Name(String name)
            when arrays.containsKey(name) -> arrays.get(name).shape();
            case Formula.Call call ->
                call.arguments().stream().map(this::shapeOf).reduce(List.of(), Shapes::broadcast);
            case Formula.Name _, Formula.Numeral _, Formula.Reduce _ -> List.of();
        };
    }

    /** What a formula is made of. Arrays outweigh reductions, and those outweigh numbers. */
    private enum Makeup {
        NUMBERS,
        REDUCTIONS,
        ARRAYS
    }

    private Makeup makeupOf(Formula formula) {
        return switch (formula) {
            case Formula.Name(String name) when arrays.containsKey(name) -> Makeup.ARRAYS;
            case Formula.Name _, Formula.Numeral _ -> Makeup.NUMBERS;
            case Formula.Reduce _ -> Makeup.REDUCTIONS;
            case Formula.Call call ->
                Collections.max(call.arguments().stream().map(this::makeupOf).toList());
        };
    }

    /** The elementwise part at the top of a formula, and the buffers that it needs. */
    private final class FusedKernel implements AutoCloseable {
        final List<Long> shape;
        final DType type;

        private final Formula root;
        private final Makeup makeup;
        private final Map<String, Buffer> uploads = new HashMap<>();
        private final List<Buffer> open = new ArrayList<>();

        FusedKernel(Formula root) {
            this.root = root;
            this.shape = shapeOf(root);
            this.makeup = makeupOf(root);
            this.type = makeup == Makeup.REDUCTIONS ? DType.F64 : dtype;
        }

        /** The elements, as an expression that has a length. */
        Expr terms() {
            return makeup == Makeup.ARRAYS ? build(root) : stored();
        }

        Buffer stored() {
            Expr value = build(root);
            Buffer result = own(device.allocate(type, NdArray.count(shape)));
            result.assign(value);
            return result;
        }

        private Expr build(Formula formula) {
            return switch (formula) {
                case Formula.Numeral(String text) -> Expr.of(Numbers.parse(text, type));
                case Formula.Name(String name)
                when numbers.containsKey(name) -> Expr.of(Numbers.parse(numbers.get(name), type));
                case Formula.Name(String name) ->
                    uploads.computeIfAbsent(
                            name,
                            _ -> own(device.upload(
                                    type, arrays.get(name).broadcastTo(shape).data())));
                case Formula.Call call
                when makeup != Makeup.ARRAYS || makeupOf(call) != Makeup.REDUCTIONS -> {
                    var arguments = new ArrayList<Expr>();
                    for (Formula argument : call.arguments()) {
                        arguments.add(build(argument));
                    }
                    yield call.function().apply(arguments, accuracy);
                }
                case Formula.Call _, Formula.Reduce _ -> Expr.of(value(formula).get(0));
            };
        }

        private Buffer own(Buffer buffer) {
            open.add(buffer);
            return buffer;
        }

        @Override
        public void close() {
            open.forEach(Buffer::close);
        }
    }
}
