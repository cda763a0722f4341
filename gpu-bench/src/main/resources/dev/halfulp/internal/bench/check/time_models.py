"""Times ONNX Runtime, LightGBM and XGBoost for `halfulp bench models`.

The arguments are the name and the threads of halfulp's device. The first line printed says which of them are installed. After
that, each line of JSON on standard input is a request, and is answered by one line. A request that names a model loads
it and runs it once, and one that names none runs the last model again.
"""

import importlib
import importlib.util
import json
import sys
import time

TITLES = {"onnxruntime": "ONNX Runtime", "lightgbm": "LightGBM", "xgboost": "XGBoost"}


def provider(onnxruntime, device):
    if device == "cpu" or "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        return "CPUExecutionProvider", {}
    if hasattr(onnxruntime, "preload_dlls"):
        onnxruntime.preload_dlls()
    family, _, number = device.partition(":")
    return "CUDAExecutionProvider", {"device_id": int(number) if family == "cuda" else 0, "use_tf32": 0}


# Each of these loads a model. It gives who runs it, a function that does, and one that gives the outputs to compare, by name.


def load_onnxruntime(onnxruntime, model, inputs, device, threads):
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(3)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model, options, providers=[provider(onnxruntime, device)])
    names = [output.name for output in session.get_outputs()]
    return session.get_providers()[0], lambda: session.run(None, inputs), lambda: dict(zip(names, session.run(None, inputs)))


def load_lightgbm(lightgbm, model, inputs, device, threads):
    booster, rows = lightgbm.Booster(model_file=model), matrix(inputs)
    return "LightGBM", lambda: booster.predict(rows, num_threads=threads), lambda: {"margins": booster.predict(rows, raw_score=True)}


def load_xgboost(xgboost, model, inputs, device, threads):
    booster, rows = xgboost.Booster({"nthread": threads}, model_file=model), matrix(inputs)
    best = booster.attr("best_iteration") if booster.attr("scikit_learn") else None
    options = {"validate_features": False, "iteration_range": (0, int(best) + 1 if best else 0)}
    return (
        "XGBoost",
        lambda: booster.inplace_predict(rows, **options),
        lambda: {"margins": booster.inplace_predict(rows, predict_type="margin", **options)},
    )


LOADERS = {"onnxruntime": load_onnxruntime, "lightgbm": load_lightgbm, "xgboost": load_xgboost}


def matrix(inputs):
    return numpy.hstack(list(inputs.values()))


def read(arrays):
    return {each["name"]: numpy.fromfile(each["file"], each["type"]).reshape(each["shape"]) for each in arrays}


def difference(ours, theirs):
    """Absolute, or relative for values above 1."""
    if isinstance(theirs, list):  # ZipMap gives a dictionary for each row.
        theirs = numpy.array([list(row.values()) for row in theirs])
    theirs = theirs.reshape(ours.shape)
    return float((abs(ours - theirs) / numpy.maximum(abs(theirs), 1)).max())


def reply(**fields):
    print(json.dumps(fields), flush=True)


def main(device, threads):
    global numpy
    try:
        import numpy

        modules = {name: importlib.import_module(name) for name in TITLES if importlib.util.find_spec(name)}
    except Exception as error:
        return reply(error=str(error))
    if not modules:
        return reply(error="Python has none of " + ", ".join(TITLES))
    reply(description=", ".join(f"{TITLES[name]} {module.__version__}" for name, module in modules.items()))
    for line in sys.stdin:
        request = json.loads(line)
        if "model" in request:
            library = request["library"]
        if library not in modules:
            reply(error=f"Python has no {library}")
            continue
        try:
            inputs = read(request.get("inputs", []))
            start = time.perf_counter_ns()
            if "model" in request:
                runner, run, outputs = LOADERS[library](modules[library], request["model"], inputs, device, int(threads))
            run()
            nanos = time.perf_counter_ns() - start
            ours = read(request.get("outputs", []))
            theirs = outputs() if ours else {}
            largest = max((difference(ours[name], theirs[name]) for name in ours if name in theirs), default=0)
            reply(nanos=nanos, difference=largest, provider=runner)
        except Exception as error:
            reply(error=f"{TITLES[library]} failed: {error}")


main(*sys.argv[1:])
