"""Times work in PyTorch for `halfulp bench pytorch`, by the method of CallTimer.java.

The arguments are the name, the description and the threads of halfulp's device. The first line printed describes
PyTorch. After that, each line of JSON on standard input is a request, and is answered by one line.
"""

import json
import os
import sys
import time

# The card spins for about half a millisecond ahead of the first event. Python queues the work meanwhile, so that
# its own time does not count as PyTorch's device time.
HEAD_START_CYCLES = 1_000_000


def same_hardware(torch, name, description):
    if name == "cpu":
        return torch.device("cpu")
    for index in range(torch.cuda.device_count()):
        if name == f"cuda:{index}" or (not name.startswith("cuda:") and torch.cuda.get_device_name(index) in description):
            return torch.device("cuda", index)
    raise LookupError(f"PyTorch {torch.__version__} cannot use the hardware of {name}")


def repeat(measurement, nanos, min_runs):
    samples = []
    start = time.perf_counter_ns()
    while len(samples) < min_runs or time.perf_counter_ns() - start < nanos:
        samples.append(measurement())
    return samples


def time_work(torch, device, shared, work, timer):
    names = dict(shared)
    exec(work["setup"], names)
    call = eval("lambda: " + work["call"], names)
    on_card = device.type == "cuda"
    wait = torch.cuda.current_stream().synchronize if on_card else lambda: None

    def call_nanos():
        start = time.perf_counter_ns()
        call()
        wait()
        return time.perf_counter_ns() - start

    call_nanos()
    repeat(call_nanos, timer["warmNanos"], timer["minRuns"])
    times = {"call": repeat(call_nanos, timer["sampleNanos"], timer["minRuns"]), "device": []}
    if on_card and work["kernels"]:
        kernels = eval("lambda: " + work["kernels"], names)
        before, after = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)

        def device_nanos():
            torch.cuda._sleep(HEAD_START_CYCLES)
            before.record()
            kernels()
            after.record()
            after.synchronize()
            return round(before.elapsed_time(after) * 1e6)

        times["device"] = repeat(device_nanos, timer["sampleNanos"], timer["minRuns"])
    names.clear()
    return times


def reply(**fields):
    print(json.dumps(fields), flush=True)


def main(name, description, threads):
    try:
        os.environ["OPENBLAS_NUM_THREADS"] = threads  # NumPy's
        import torch

        device = same_hardware(torch, name, description)
        torch.set_grad_enabled(False)
        torch.set_float32_matmul_precision("highest")  # No TF32.
        if device.type == "cuda":
            torch.cuda.set_device(device)
            hardware = torch.cuda.get_device_name(device)
        else:
            torch.set_num_threads(int(threads))
            hardware = "the CPU"
    except Exception as error:
        return reply(error=str(error))
    reply(description=f"{torch.__version__} on {hardware}")
    shared = {"torch": torch, "device": device}
    for line in sys.stdin:
        try:
            request = json.loads(line)
            if "shared" in request:
                exec(request["shared"], shared)
                reply()
            else:
                reply(times=time_work(torch, device, shared, **request))
        except Exception as error:
            reply(error=f"PyTorch failed: {error}")


main(*sys.argv[1:])
