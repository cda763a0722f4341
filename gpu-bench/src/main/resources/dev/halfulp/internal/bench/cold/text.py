"""The peer of `halfulp bench text`, and the source of its sentences. The first argument names a function here."""
import pathlib
import re
import sys
import time


def versions():
    import onnxruntime
    import tokenizers

    print(f"tokenizers {tokenizers.__version__} and ONNX Runtime {onnxruntime.__version__}")


def sentences(count, output):
    """Different sentences from the docstrings of Python's own library."""
    found = {}
    for source in sorted(pathlib.Path(re.__file__).parents[1 if re.__file__.endswith("__init__.py") else 0].glob("*.py")):
        for docstring in re.findall(r'"""(.*?)"""', source.read_text("utf-8", "replace"), re.S):
            for sentence in re.split(r"(?<=\.) ", " ".join(docstring.split())):
                if re.fullmatch(r"[A-Z][^>=|]{15,500}\.", sentence):
                    found[sentence] = None
    pathlib.Path(output).write_text("".join(line + "\n" for line in list(found)[: int(count)]), "utf-8")


def load(file, data):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(file)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, pathlib.Path(data).read_text("utf-8").rstrip("\n").split("\n")


def tokenize(file, data, passes):
    """Prints the sum of the ids, and the seconds of each pass but a first."""
    tokenizer, texts = load(file, data)
    print(sum(sum(encoding.ids) for encoding in tokenizer.encode_batch_fast(texts)))
    for _ in range(int(passes)):
        start = time.perf_counter()
        _ = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
        print(time.perf_counter() - start)


def embed(file, data, model, limit, threads, output):
    """Means of the tokens' vectors at unit length, in padded batches of 32 texts that are sorted by their tokens."""
    import numpy as np
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(threads)
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    tokenizer, texts = load(file, data)
    tokenizer.enable_truncation(int(limit))
    rows = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    order = np.argsort([len(row) for row in rows], kind="stable")
    results = []
    for start in range(0, len(order), 32):
        batch = [rows[k] for k in order[start : start + 32]]
        ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        mask = (np.arange(ids.shape[1]) < np.array([[len(row)] for row in batch])).astype(np.int64)
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        (states,) = session.run([session.get_outputs()[0].name], {each.name: given[each.name] for each in session.get_inputs()})
        sums = np.einsum("bth,bt->bh", states, mask.astype(np.float32))
        results.append(sums / np.linalg.norm(sums, axis=1, keepdims=True))
    np.save(output, np.concatenate(results)[np.argsort(order)])


globals()[sys.argv[1]](*sys.argv[2:])
