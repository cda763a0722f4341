"""Times ONNX Runtime for `halfulp bench models`.

The arguments are the name and the threads of halfulp's device. The first line printed describes ONNX Runtime. After
that, each line of JSON on standard input is a request, and is answered by one line. A request that names a model loads
it and runs it once, and one that names none runs the last model again.
"""

import json
import sys
import time


def provider(onnxruntime, device):
    if device == "cpu" or "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        return "CPUExecutionProvider", {}
    if hasattr(onnxruntime, "preload_dlls"):
        onnxruntime.preload_dlls()
    family, _, number = device.partition(":")
    return "CUDAExecutionProvider", {"device_id": int(number) if family == "cuda" else 0, "use_tf32": 0}


def read(numpy, arrays):
    return {each["name"]: numpy.fromfile(each["file"], each["type"]).reshape(each["shape"]) for each in arrays}


def difference(numpy, ours, theirs):
    """Absolute, or relative for values above 1."""
    if isinstance(theirs, list):  # ZipMap gives a dictionary for each row.
        theirs = numpy.array([list(row.values()) for row in theirs])
    theirs = theirs.reshape(ours.shape)
    return float((abs(ours - theirs) / numpy.maximum(abs(theirs), 1)).max())


def reply(**fields):
    print(json.dumps(fields), flush=True)


def main(device, threads):
    try:
        import numpy
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        onnxruntime.set_default_logger_severity(3)
        chosen = provider(onnxruntime, device)
    except Exception as error:
        return reply(error=str(error))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(threads)
    reply(description=onnxruntime.__version__)
    for line in sys.stdin:
        try:
            request = json.loads(line)
            if "model" in request:
                session, inputs = None, read(numpy, request["inputs"])
            start = time.perf_counter_ns()
            session = session or onnxruntime.InferenceSession(request["model"], options, providers=[chosen])
            outputs = session.run(None, inputs)
            nanos = time.perf_counter_ns() - start
            theirs = dict(zip((output.name for output in session.get_outputs()), outputs))
            ours = read(numpy, request.get("outputs", []))
            largest = max((difference(numpy, ours[name], theirs[name]) for name in ours), default=0)
            reply(nanos=nanos, difference=largest, provider=session.get_providers()[0])
        except Exception as error:
            reply(error=f"ONNX Runtime failed: {error}")


main(*sys.argv[1:])
