"""Writes models of control flow, recurrent layers, SVMs, text features, integers and QAttention, with what ONNX Runtime gives for them.

Each case is a folder with model.onnx, and a folder of tensors for each run. The first argument is the folder to write them
to. If a second names a folder of ML.NET's models, those are the cases instead.
"""

import itertools
import pathlib
import sys

import numpy
import onnx
import onnxruntime
from onnx import helper, numpy_helper, parser

OPSETS = {"": 18, "ai.onnx.ml": 1, "com.microsoft": 1}
random = numpy.random.default_rng(1)


def normal(*shape):
    return random.standard_normal(shape).astype("float32")


def write(name, graph, *runs):
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid(*each) for each in OPSETS.items()])
    record(name, model, *runs)


def record(name, model, *runs):
    graph = model.graph
    folder = pathlib.Path(sys.argv[1], name)
    folder.mkdir()
    onnx.save(model, folder / "model.onnx")
    session = onnxruntime.InferenceSession(model.SerializeToString())
    for number, inputs in enumerate(runs):
        given = {port.name: numpy.asarray(value) for port, value in zip(graph.input, inputs)}
        results = dict(zip((port.name for port in graph.output), session.run(None, given)))
        (folder / f"run{number}").mkdir()
        for port, value in (given | results).items():
            onnx.save_tensor(numpy_helper.from_array(value), folder / f"run{number}" / port)


def text(name, source, *runs):
    write(name, parser.parse_graph(source), *runs)


def port(name, dtype):
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(numpy.dtype(dtype)), None)


def single(name, operator, inputs, outputs, domain="", **attributes):
    """One node. An input that is None is left out."""
    names = ["" if value is None else f"x{k}" for k, value in enumerate(inputs)]
    given = [(each, value) for each, value in zip(names, inputs) if each]
    results = [port(f"y{k}", dtype) for k, dtype in enumerate(outputs)]
    node = helper.make_node(operator, names, [each.name for each in results], domain=domain, **attributes)
    write(name, helper.make_graph([node], name, [port(each, value.dtype) for each, value in given], results), [value for _, value in given])


def recurrent():
    steps, batch, width, hidden = 5, 3, 4, 6
    for (operator, gates, states), direction, ragged in itertools.product(
        [("LSTM", 4, 2), ("GRU", 3, 1), ("RNN", 1, 1)], ["forward", "reverse", "bidirectional"], [False, True]
    ):
        sides = 2 if direction == "bidirectional" else 1
        inputs = [normal(steps, batch, width), normal(sides, gates * hidden, width), normal(sides, gates * hidden, hidden) / 2]
        attributes = {"direction": direction, "hidden_size": hidden}
        if ragged:
            inputs += [normal(sides, 2 * gates * hidden), numpy.int32([5, 2, 1])] + [normal(sides, batch, hidden) for _ in range(states)]
            inputs += [normal(sides, 3 * hidden)] if operator == "LSTM" else []
        if operator == "GRU":
            attributes["linear_before_reset"] = int(direction != "reverse")
        elif operator == "LSTM" and direction == "reverse":
            attributes |= {"clip": 1.5, "input_forget": 1}
        elif operator == "LSTM" and direction == "forward" and ragged:
            attributes |= {"activations": ["HardSigmoid", "LeakyRelu", "Tanh"], "activation_alpha": [0.3, 0.1], "activation_beta": [0.4]}
        single(f"{operator}-{direction}-{ragged}", operator, inputs, ["float32"] * (states + 1), **attributes)


def machines():
    rows = normal(40, 5)
    for kernel, (classes, calibrated) in itertools.product(["LINEAR", "POLY", "RBF", "SIGMOID"], [(2, False), (2, True), (4, False), (4, True)]):
        sizes, pairs = [7, 3, 5, 9][:classes], classes * (classes - 1) // 2
        shared = {"kernel_type": kernel, "kernel_params": [0.2, 0.5, 3.0], "support_vectors": normal(sum(sizes) * 5)}
        platt = {"prob_a": -abs(normal(pairs)), "prob_b": normal(pairs)} if calibrated else {}
        single(
            f"SVC-{kernel}-{classes}-{calibrated}", "SVMClassifier", [rows], ["int64", "float32"], "ai.onnx.ml",
            classlabels_ints=[3, 5, 8, 9][:classes], vectors_per_class=sizes, coefficients=normal((classes - 1) * sum(sizes)),
            rho=normal(pairs), **shared, **platt,
        )
        if classes == 2:
            single(
                f"SVR-{kernel}-{calibrated}", "SVMRegressor", [rows], ["float32"], "ai.onnx.ml",
                n_supports=sum(sizes), coefficients=normal(sum(sizes)), rho=[0.3], one_class=int(calibrated), **shared,
            )
    plain = {"kernel_params": [0.0, 0.0, 0.0], "rho": [0.3]}
    single("SVR-plain", "SVMRegressor", [rows], ["float32"], "ai.onnx.ml", coefficients=normal(5), n_supports=0, **plain)
    single(
        "SVC-plain", "SVMClassifier", [rows], ["object", "float32"], "ai.onnx.ml",
        coefficients=normal(15), classlabels_strings=["a", "b", "c"], post_transform="SOFTMAX", **plain,
    )
    single("vectorizer", "FeatureVectorizer", [rows, normal(40, 2), normal(40)[:, None]], ["float32"], "ai.onnx.ml", inputdimensions=[3, 4, 1])


def texts():
    lines = numpy.array(["the cat, the hat; a cat", "", "naïve cat 🐈 hat", "the the cat"], object)
    common = {"pad_value": "#", "domain": "com.microsoft"}
    for number, attributes in enumerate([
        {"tokenexp": "[a-z]+", "mark": 0, "mincharnum": 2},
        {"separators": [", ", " ", ";"], "mark": 1, "mincharnum": 2},
        {"separators": [""], "mark": 0, "mincharnum": 1},
    ]):
        single(f"tokens-{number}", "Tokenizer", [lines], ["object"], **common, **attributes)
    for mode, shape in itertools.product(["TF", "IDF", "TFIDF"], [(4,), (2, 2)]):
        nodes = [
            helper.make_node("Tokenizer", ["x"], ["tokens"], tokenexp="[a-z]+", mark=0, mincharnum=1, **common),
            helper.make_node("Flatten", ["tokens"], ["flat"]),
            helper.make_node(
                "TfIdfVectorizer", ["flat"], ["y"], mode=mode, min_gram_length=1, max_gram_length=2, max_skip_count=1,
                pool_strings=["cat", "hat", "the", "the", "cat", "cat", "hat"], ngram_counts=[0, 3], ngram_indexes=[4, 2, 0, 1, 3],
                weights=[0.5, 2.0, 3.0, 4.0, 5.0],
            ),
        ]
        graph = helper.make_graph(nodes, "counts", [port("x", object)], [port("y", "float32")])
        write(f"counts-{mode}-{len(shape)}", graph, [lines.reshape(shape)], [lines[::-1].reshape(shape)])


def branches():
    x = normal(3, 4)
    text("if", """g (float[N, M] x, bool flag) => (float[A, B] y) {
        y = If(flag) <then_branch = a () => (float[A, B] t) { t = Transpose(x) }, else_branch = b () => (float[A, B] e) {
            total = ReduceSum<keepdims = 0>(x)
            zero = Constant<value = float {0}>()
            positive = Greater(total, zero)
            e = If(positive) <then_branch = c () => (float[A, B] p) { p = Exp(x) }, else_branch = d () => (float[A, B] q) { q = Abs(x) }>
        }>
    }""", [x, True], [x, False], [-x, False], [2 * x, True], [2 * x, False], [-2 * x, False])


def loops():
    x = normal(3, 4)
    decay = """g (int64 trips, float[N, M] x) => (float[N, M] y, float[T, N, M] all) {
        go = Constant<value = bool {1}>()
        y, all = Loop(trips, go, x) <body = b (int64 i, bool c, float[N, M] v) => (bool d, float[N, M] w, float[N, M] s) {
            d = Identity(c)
            t = Tanh(v)
            w = Add(t, x)
            k = Cast<to = 1>(i)
            s = Mul(w, k)
        }>
    }"""
    text("carried", decay, [3, x], [1, x], [3, -x], [1500, x])
    text("until", """g (float[N] x) => (float[N] y, float[T] sums) {
        go = Constant<value = bool {1}>()
        y, sums = Loop("", go, x) <body = b (int64 i, bool c, float[N] v) => (bool d, float[N] w, float s) {
            w = Add(v, x)
            s = ReduceSum<keepdims = 0>(w)
            most = Constant<value = float {100}>()
            d = Less(s, most)
        }>
    }""", [numpy.float32([1, 2])], [numpy.float32([7, 2])], [numpy.float32([70, 2])])
    text("growing", """g (float[N] x) => (float[M] y) {
        go = Constant<value = bool {1}>()
        y = Loop("", go, x) <body = b (int64 i, bool c, float[K] v) => (bool d, float[L] w) {
            w = Concat<axis = 0>(v, x)
            s = ReduceSum<keepdims = 0>(w)
            most = Constant<value = float {20}>()
            d = Less(s, most)
        }>
    }""", [numpy.float32([1, 2])], [numpy.float32([7, 2])])
    text("nested", """g (float[N, M] x) => (float[N, M, M] y) {
        y = Scan(x) <num_scan_inputs = 1, body = outer (float[M] row) => (float[M, M] square) {
            last, square = Scan(row, row) <num_scan_inputs = 1, body = inner (float[M] v, float e) => (float[M] w, float[M] s) {
                w = Mul(v, e)
                s = Add(w, row)
            }>
        }>
    }""", [x], [normal(5, 2)])
    text("directions", """g (float[N] first, float[N, M] x, float[M, N] z) => (float[N] last, float[N, M] y) {
        last, y = Scan(first, x, z) <num_scan_inputs = 2, scan_input_axes = [1, 0], scan_input_directions = [1, 0], scan_output_axes = [-1],
                scan_output_directions = [1], body = b (float[N] v, float[N] p, float[N] q) => (float[N] w, float[N] s) {
            t = Mul(v, p)
            w = Add(t, q)
            s = Neg(w)
        }>
    }""", [normal(3), x, normal(4, 3)])
    text("guarded", """g (float[N] x, int64[M] at) => (float[M] y) {
        y = Scan(at) <num_scan_inputs = 1, body = b (int64 k) => (float s) {
            size = Size(x)
            within = Less(k, size)
            s = If(within) <then_branch = t () => (float p) { p = Gather(x, k) }, else_branch = e () => (float q) { q = Constant<value = float {-1}>() }>
        }>
    }""", [normal(4), [2, 9, 0]], [normal(4), [7, 1, 1]])
    text("sequences", """g (float[N, M] x, int64 at) => (float[A, B] y, int64 n, float[A, 1] one, float[A, B, C] stacked) {
        columns = SplitToSequence<axis = 1>(x)
        twice = Add(x, x)
        more = SequenceInsert(columns, twice, at)
        y = ConcatFromSequence<axis = 1>(more)
        n = SequenceLength(more)
        one = SequenceAt(columns, at)
        stacked = ConcatFromSequence<axis = 1, new_axis = 1>(columns)
    }""", [x, 1], [x, -1])


def bags():
    table = normal(50, 6)
    plain = "Slice(ids, start, end, zero)"
    either = """If(first) <then_branch = t () => (int64[L] p) { p = Slice(ids, zero, end, zero) },
        else_branch = e () => (int64[L] q) { q = Slice(ids, start, end, zero) }>"""
    for reduction in ["Sum", "Mean", "Max"]:
        least = 0 if reduction == "Sum" else 1
        runs = []
        for sizes in [[3, least, 4, 1], [2, 2, 1, 3], [4, 1 + least, 1, 2], [1] * 30 + [300] + [least] * 9]:
            offsets = numpy.cumsum([0] + sizes)
            runs.append([table, random.integers(0, 50, offsets[-1]), normal(offsets[-1]), offsets[:-1], offsets[1:]])
        text(f"bags-{reduction}", """g (float[V, D] table, int64[K] ids, float[K] weights, int64[N] starts, int64[N] ends) => (float[N, D] y) {
            go = Constant<value = bool {1}>()
            zero = Constant<value = int64[1] {0}>()
            one = Constant<value = int64[1] {1}>()
            count = Size(starts)
            y = Loop(count, go) <body = b (int64 i, bool c) => (bool d, float[D] s) {
                d = Identity(c)
                at = Unsqueeze(i, zero)
                first = Equal(at, one)
                start = Gather(starts, at)
                end = Gather(ends, at)
                own = %s
                rows = Gather(table, own)
                shares = Slice(weights, start, end, zero)
                column = Unsqueeze(shares, one)
                scaled = %s
                s = Reduce%s<keepdims = 0>(scaled, zero)
            }>
        }""" % ((either, "Identity(rows)", reduction) if reduction == "Max" else (plain, "Mul(rows, column)", reduction)), *runs)


def integers():
    for dtype in ["int16", "uint16", "uint32", "uint64"]:
        limits = numpy.iinfo(dtype)
        edges = numpy.array([limits.min, 1, 3, limits.max // 2, limits.max // 2 + 1, limits.max - 1, limits.max], dtype)
        a = numpy.concatenate([edges, random.integers(limits.min, limits.max, 9, dtype)])
        b = numpy.where(a == 0, 7, a).astype(dtype)[:, None]
        for operator, result in [("Add", dtype), ("Mul", dtype), ("Div", dtype), ("Mod", dtype), ("Less", bool)]:
            single(f"{operator}-{dtype}", operator, [a, b], [result])
        single(f"floats-{dtype}", "Cast", [a], ["float32"], to=onnx.TensorProto.FLOAT)
        single(f"of-floats-{dtype}", "Cast", [a * 0.75], [dtype], to=helper.np_dtype_to_tensor_dtype(a.dtype))


def quantised_attention():
    """Signed weights stay within 64, beyond which ONNX Runtime saturates on a processor without VNNI."""
    batch, tokens, width = 2, 5, 8
    masks = {"plain": None, "ends": numpy.int32([3, 5]), "flags": numpy.int32([[1, 1, 0, 1, 0], [1, 1, 1, 1, 1]]), "causal": None}
    for (dtype, low, high), (kind, mask) in itertools.product([("int8", -64, 65), ("uint8", 0, 256)], masks.items()):
        columns = (3 * width,) if kind in ("ends", "causal") else ()
        constants = {
            "weights": random.integers(low, high, (width, 3 * width), dtype),
            "bias": normal(3 * width),
            "x_scale": numpy.float32(0.01),
            "scales": numpy.asarray(random.uniform(0.002, 0.01, columns), "float32"),
            "mask": mask,
            "x_zero": numpy.uint8(120),
            "zeros": numpy.asarray((low + high) // 2 + random.integers(-3, 4, columns), dtype),
        }
        names = ["x"] + ["" if value is None else name for name, value in constants.items()]
        node = helper.make_node("QAttention", names, ["y"], domain="com.microsoft", num_heads=2, unidirectional=int(kind == "causal"))
        stored = [numpy_helper.from_array(numpy.asarray(constants[name]), name) for name in names[1:] if name]
        graph = helper.make_graph([node], "attention", [port("x", "uint8")], [port("y", "float32")], stored)
        write(f"QAttention-{dtype}-{kind}", graph, [random.integers(0, 256, (batch, tokens, width), "uint8")])


def ml_net():
    labels = numpy.array([["3"], ["unknown"]] * 10, object)
    for name, inputs in [("fast-tree", [normal(20, 11), normal(20, 1)]), ("kmeans", [5 * normal(20, 9)]), ("multi-class", [labels, 5 * normal(20, 8)])]:
        record(name, onnx.load(pathlib.Path(sys.argv[2], name + ".onnx")), inputs)


onnxruntime.disable_telemetry_events()
onnxruntime.set_default_logger_severity(3)
for family in [ml_net] if len(sys.argv) > 2 else [recurrent, machines, texts, branches, loops, bags, integers, quantised_attention]:
    family()
