package dev.halfulp.internal.formula;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.ArraySource;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Order;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Computes graphs whose leaves are arrays on the host. Each array goes to the device only for as long as a computation needs it. */
final class HostArrays {
    private final Device device;
    private final Map<Term, ArraySource> arrays = new HashMap<>();

    HostArrays(Device device) {
        this.device = device;
    }

    /** A leaf that stands for an array. */
    Term add(ArraySource array) {
        var shape = new long[array.shape().size()];
        Arrays.setAll(shape, array.shape()::get);
        Term leaf = Term.stored(null, typeOf(array.dtype()), shape);
        arrays.put(leaf, array);
        return leaf;
    }

    /** The array of a leaf, or null for any other term. */
    ArraySource arrayOf(Term term) {
        return arrays.get(term);
    }

    void remove(Term leaf) {
        arrays.remove(leaf);
    }

    static DataType typeOf(DType dtype) {
        return DataType.valueOf(dtype.name());
    }

    static DType dtypeOf(DataType type) {
        return DType.valueOf(type.name());
    }

    static List<Long> shapeOf(Term term) {
        var shape = new ArrayList<Long>();
        for (long size : term.shape) {
            shape.add(size);
        }
        return shape;
    }

    /** Hands some terms to some work, while their arrays are on the device. */
    <T> T withExpressions(List<Term> terms, Function<List<Expr>, T> work) {
        var open = new ArrayList<Buffer>();
        try {
            var expressions = new ArrayList<Expr>();
            for (Term term : load(terms, open)) {
                expressions.add(Internals.expression(device, term));
            }
            return work.apply(expressions);
        } finally {
            open.forEach(Buffer::close);
        }
    }

    private List<Term> load(List<Term> terms, List<Buffer> open) {
        return Order.rewrite(terms, (term, operands) -> {
            ArraySource array = arrays.get(term);
            if (array == null) {
                return operands.length == 0 ? term : term.with(operands);
            }
            open.add(Internals.forReading(device, array.dtype(), array.whole().data()));
            return Term.stored(Internals.storage(open.getLast()), term.type, term.shape);
        });
    }

    NdArray compute(Term term) {
        NdArray result = NdArray.allocate(shapeOf(term), dtypeOf(term.type));
        computeInto(term, result);
        return result;
    }

    void computeInto(Term term, NdArray result) {
        var open = new ArrayList<Buffer>();
        try {
            Term value = load(List.of(term), open).getFirst();
            Optional<Buffer> inPlace = Internals.borrow(device, result.dtype(), result.data());
            open.add(inPlace.orElseGet(() -> device.allocate(result.dtype(), result.length())));
            Internals.executor(device).assign(Internals.storage(open.getLast()), value);
            if (inPlace.isEmpty()) {
                open.getLast().copyTo(result.data());
            }
        } finally {
            open.forEach(Buffer::close);
        }
    }
}
