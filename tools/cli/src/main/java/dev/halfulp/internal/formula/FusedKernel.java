package dev.halfulp.internal.formula;

import dev.halfulp.Accuracy;
import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Turns terms that broadcast to one shape into expressions, and owns the buffers that those need. */
final class FusedKernel implements AutoCloseable {
    private final Device device;
    private final Accuracy accuracy;
    private final List<Long> shape;
    private final int split;
    private final IdentityHashMap<NdArray, Expr> uploads = new IdentityHashMap<>();
    private final List<Buffer> open = new ArrayList<>();
    private final List<FusedKernel> factors = new ArrayList<>();

    /** The device sees the axes before the split as the rows of a matrix, or with none of those a vector. */
    FusedKernel(Device device, Accuracy accuracy, List<Long> shape, int split) {
        this.device = device;
        this.accuracy = accuracy;
        this.shape = shape;
        this.split = split;
    }

    /** The device sees the last axis as the columns. */
    FusedKernel(Device device, Accuracy accuracy, List<Long> shape) {
        this(device, accuracy, shape, Math.max(shape.size() - 1, 0));
    }

    /** The expression of a term. Numbers that meet no array round to the given type. */
    Expr build(Term term, DType context) {
        return switch (term) {
            case Term.Numeral(String text, RangeWatch range) -> Expr.of(range.parse(text, context, 0));
            case Term.Reduced(double value) -> Expr.of(value);
            case Term.Array(NdArray array) -> uploads.computeIfAbsent(array, this::upload);
            case Term.Transposed(NdArray matrix)
            when fits(term) ->
                copy(matrix).asMatrix(shape.getLast(), shape.getFirst()).transpose();
            case Term.Product(Term left, Term right)
            when fits(term) -> factor(left).matmul(factor(right));
            case Term.Transposed _, Term.Product _ -> upload(computedApart(term));
            case Term.Call call -> {
                var arguments = new ArrayList<Expr>();
                for (Term argument : call.arguments()) {
                    arguments.add(build(argument, Objects.requireNonNullElse(call.dtype(), context)));
                }
                yield call.function().body().apply(arguments, accuracy);
            }
        };
    }

    /** Whether a term is the very matrix that the device sees, with no broadcast. */
    private boolean fits(Term term) {
        return term.shape().equals(shape) && split == shape.size() - 1;
    }

    private Expr factor(Term term) {
        var own = new FusedKernel(device, accuracy, term.shape());
        factors.add(own);
        return own.build(term, term.dtype());
    }

    private NdArray computedApart(Term term) {
        NdArray result = NdArray.allocate(term.shape(), term.dtype());
        try (var own = new FusedKernel(device, accuracy, term.shape())) {
            own.assign(result, term);
        }
        return result;
    }

    /** A row or a column goes to the device as it is. Any other broadcast is written out on the host. */
    private Expr upload(NdArray array) {
        long rows = NdArray.count(shape.subList(0, split));
        long columns = NdArray.count(shape.subList(split, shape.size()));
        List<Long> own = Shapes.broadcast(array.shape(), Collections.nCopies(shape.size(), 1L));
        long ownRows = NdArray.count(own.subList(0, split));
        long ownColumns = NdArray.count(own.subList(split, own.size()));
        if (split > 0 && rows > 1 && ownRows == 1 && ownColumns == columns) {
            return copy(array).broadcast(Axis.PER_COLUMN);
        } else if (split > 0 && columns > 1 && ownColumns == 1 && ownRows == rows) {
            return copy(array).broadcast(Axis.PER_ROW);
        }
        Buffer whole = copy(array.broadcastTo(shape));
        return split == 0 ? whole : whole.asMatrix(rows, columns);
    }

    private Buffer copy(NdArray array) {
        open.add(Internals.forReading(device, array.dtype(), array.data()));
        return open.getLast();
    }

    Buffer allocate(DType dtype, long length) {
        open.add(device.allocate(dtype, length));
        return open.getLast();
    }

    /** Computes a term into an array on the host. */
    void assign(NdArray target, Term term) {
        Expr value = build(term, target.dtype());
        Optional<Buffer> inPlace = Internals.borrow(device, target.dtype(), target.data());
        inPlace.ifPresent(open::add);
        Buffer result = inPlace.orElseGet(() -> allocate(target.dtype(), target.length()));
        result.assign(value);
        if (inPlace.isEmpty()) {
            result.copyTo(target.data());
        }
    }

    Buffer stored(Expr value, DType dtype) {
        Buffer result = allocate(dtype, NdArray.count(shape));
        result.assign(value);
        return result;
    }

    @Override
    public void close() {
        open.forEach(Buffer::close);
        factors.forEach(FusedKernel::close);
    }
}
