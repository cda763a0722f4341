package dev.halfulp.internal.bench.check;

import static dev.halfulp.Axis.PER_COLUMN;
import static dev.halfulp.Axis.PER_ROW;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Indices;
import dev.halfulp.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The public operations that {@link OperationRace} times, each with its spelling in NumPy and in PyTorch. */
final class Operations {
    /** Makes the operands of {@link Data} in Python, for a number of rows and of columns. Names in capitals are PyTorch's. */
    static final String SETUP = """
            import numpy as np
            random = np.random.default_rng(1)
            shapes = dict(a=(%1$d, %2$d), b=(%1$d, %2$d), out=(%1$d, %2$d), turned=(%2$d, %1$d), r=%1$d, c=%2$d, rs=%1$d, cs=%2$d)
            for name, shape in shapes.items():
                globals()[name] = random.random(shape, np.float32) + np.float32(0.5)
                globals()[name.upper()] = torch.from_numpy(globals()[name])
            ix, cx = random.integers(0, a.size, a.size), random.integers(0, %2$d, %2$d)
            IX, CX, half = torch.from_numpy(ix), torch.from_numpy(cx), np.zeros(a.shape, np.float16)
            HALF = torch.from_numpy(half)
            def softmax(axis):
                np.exp(np.subtract(a, a.max(axis, keepdims=True), out=out), out=out)
                np.divide(out, out.sum(axis, keepdims=True), out=out)
            def logsumexp(axis):
                m = a.max(axis, keepdims=True)
                return np.log(np.exp(np.subtract(a, m, out=out), out=out).sum(axis, keepdims=True)) + m
            """;

    /**
     * The operands and the results for one shape.
     *
     * @param turned has the shape of the transpose
     * @param r has an element for each row, and so has rs, which takes results
     * @param c has an element for each column, and so has cs, which takes results
     * @param ix has an index of an element for each element
     * @param cx has an index of a column for each column
     */
    record Data(
            Matrix a,
            Matrix b,
            Matrix out,
            Matrix turned,
            Matrix half,
            Buffer r,
            Buffer c,
            Buffer rs,
            Buffer cs,
            Indices ix,
            Indices cx) {}

    /** One operation. Only one that has a shape is timed for each number of columns. */
    record Operation(String name, boolean hasShape, Consumer<Data> ours, String numpy, String torch) {}

    private Operations() {}

    static List<Operation> all() {
        var all = new ArrayList<>(ofAllElements());
        all.addAll(along(PER_ROW));
        all.addAll(along(PER_COLUMN));
        all.addAll(List.of(
                new Operation(
                        "transpose",
                        true,
                        x -> x.turned.assign(x.a.transpose()),
                        "np.copyto(turned, a.T)",
                        "TURNED.copy_(A.T)"),
                new Operation(
                        "gatherColumns",
                        true,
                        x -> x.out.assign(x.a.gatherColumns(x.cx)),
                        "np.take(a, cx, 1, out, 'clip')",
                        "torch.index_select(A, 1, CX, out=OUT)"),
                new Operation(
                        "times", true, x -> x.rs.assign(x.a.times(x.c)), "np.dot(a, c, rs)", "torch.mv(A, C, out=RS)"),
                new Operation(
                        "transposeTimes",
                        true,
                        x -> x.cs.assign(x.a.transposeTimes(x.r)),
                        "np.dot(r, a, cs)",
                        "torch.mv(A.T, R, out=CS)")));
        return all;
    }

    private static List<Operation> ofAllElements() {
        return List.of(
                flat("add", x -> x.out.assign(x.a.add(x.b)), "np.add(a, b, out)", "torch.add(A, B, out=OUT)"),
                flat("div", x -> x.out.assign(x.a.div(x.b)), "np.divide(a, b, out)", "torch.div(A, B, out=OUT)"),
                flat("sqrt", x -> x.out.assign(x.a.sqrt()), "np.sqrt(a, out)", "torch.sqrt(A, out=OUT)"),
                flat(
                        "clamp",
                        x -> x.out.assign(x.a.clamp(0.75, 1.25)),
                        "np.clip(a, 0.75, 1.25, out)",
                        "torch.clamp(A, 0.75, 1.25, out=OUT)"),
                flat(
                        "where",
                        x -> x.out.assign(x.a.lessThan(1).where(x.a, x.b)),
                        "np.where(a < 1, a, b)",
                        "torch.where(A < 1, A, B, out=OUT)"),
                flat("cast to f16", x -> x.half.assign(x.a.cast(DType.F16)), "np.copyto(half, a)", "HALF.copy_(A)"),
                flat("exp", x -> x.out.assign(x.a.exp()), "np.exp(a, out)", "torch.exp(A, out=OUT)"),
                flat("log", x -> x.out.assign(x.a.log()), "np.log(a, out)", "torch.log(A, out=OUT)"),
                flat("tanh", x -> x.out.assign(x.a.tanh()), "np.tanh(a, out)", "torch.tanh(A, out=OUT)"),
                flat("gelu", x -> x.out.assign(x.a.gelu()), "", "torch.nn.functional.gelu(A)"),
                flat("sum", x -> x.a.sum(), "a.sum()", "A.sum()"),
                flat("dot", x -> x.a.dot(x.b), "np.vdot(a, b)", "A.view(-1).dot(B.view(-1))"),
                flat("variance", x -> x.a.variance(), "a.var()", "A.var(correction=0)"),
                flat("norm", x -> x.a.norm(), "np.linalg.norm(a)", "A.norm()"),
                flat("max", x -> x.a.max(), "a.max()", "A.max()"),
                flat("argmax", x -> x.a.argmax(), "a.argmax()", "A.argmax()"),
                flat("logSumExp", x -> x.a.logSumExp(), "logsumexp(None)", "A.view(-1).logsumexp(0)"),
                flat(
                        "gather",
                        x -> x.out.buffer().assign(x.a.buffer().gather(x.ix)),
                        "np.take(a, ix, None, out.reshape(-1), 'clip')",
                        "torch.index_select(A.view(-1), 0, IX, out=OUT.view(-1))"),
                flat(
                        "scatter",
                        x -> x.out.buffer().scatter(x.ix, x.a.buffer()),
                        "np.put(out, ix, a)",
                        "OUT.view(-1).scatter_(0, IX, A.view(-1))"),
                flat(
                        "scatterAdd",
                        x -> x.out.buffer().scatterAdd(x.ix, x.a.buffer()),
                        "np.add.at(out.reshape(-1), ix, a.reshape(-1))",
                        "OUT.view(-1).scatter_add_(0, IX, A.view(-1))"));
    }

    private static Operation flat(String name, Consumer<Data> ours, String numpy, String torch) {
        return new Operation(name, false, ours, numpy, torch);
    }

    /** In the peers' spellings, @ stands for the axis and $ for the vector of results. */
    private static List<Operation> along(Axis axis) {
        boolean rows = axis == PER_ROW;
        Function<Data, Buffer> results = x -> rows ? x.rs : x.cs;
        List<Operation> general = List.of(
                flat("sum", x -> results.apply(x).assign(x.a.sum(axis)), "a.sum(@, out=$)", "torch.sum(A, @, out=$)"),
                flat(
                        "variance",
                        x -> results.apply(x).assign(x.a.variance(axis)),
                        "a.var(@, out=$)",
                        "A.var(@, correction=0)"),
                flat(
                        "norm",
                        x -> results.apply(x).assign(x.a.norm(axis)),
                        "np.linalg.norm(a, axis=@)",
                        "A.norm(dim=@)"),
                flat("max", x -> results.apply(x).assign(x.a.max(axis)), "a.max(@, out=$)", "torch.amax(A, @, out=$)"),
                flat("argmax", x -> x.a.argmax(axis), "a.argmax(@)", "A.argmax(@)"),
                flat(
                        "dot",
                        x -> results.apply(x).assign(x.a.dot(x.b, axis)),
                        "np.einsum('ij,ij->' + 'ji'[@], a, b, out=$)",
                        "torch.linalg.vecdot(A, B, dim=@)"),
                flat("logSumExp", x -> results.apply(x).assign(x.a.logSumExp(axis)), "logsumexp(@)", "A.logsumexp(@)"),
                flat("softmax", x -> x.out.assign(x.a.softmax(axis)), "softmax(@)", "torch.softmax(A, @, out=OUT)"),
                flat(
                        "broadcast",
                        x -> x.out.assign(x.a.sub((rows ? x.r : x.c).broadcast(axis))),
                        rows ? "np.subtract(a, r[:, None], out)" : "np.subtract(a, c, out)",
                        rows ? "torch.sub(A, R[:, None], out=OUT)" : "torch.sub(A, C, out=OUT)"));
        return general.stream()
                .map(each -> new Operation(
                        each.name + (rows ? " of rows" : " of columns"),
                        true,
                        each.ours,
                        each.numpy.replace("@", rows ? "1" : "0").replace("$", rows ? "rs" : "cs"),
                        each.torch.replace("@", rows ? "1" : "0").replace("$", rows ? "RS" : "CS")))
                .toList();
    }
}
