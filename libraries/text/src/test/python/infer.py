"""Prints ONNX Runtime's result for each line of a file, run alone. A tab parts the texts of a pair.

The arguments are the model, the tokeniser, the most tokens and the file. Token vectors are averaged and normalised.
"""
import sys

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

model, tokenizer_file, limit, texts = sys.argv[1:]
session = onnxruntime.InferenceSession(model)
tokenizer = Tokenizer.from_file(tokenizer_file)
tokenizer.no_padding()
tokenizer.enable_truncation(int(limit))
with open(texts, encoding="utf-8") as lines:
    for line in lines:
        encoding = tokenizer.encode(*line.rstrip("\n").split("\t"))
        given = {"input_ids": encoding.ids, "attention_mask": encoding.attention_mask, "token_type_ids": encoding.type_ids}
        result = session.run(None, {each.name: np.array([given[each.name]]) for each in session.get_inputs()})[0][0]
        if result.ndim == 2:
            result = result.astype(np.float64).mean(axis=0)
            result /= np.linalg.norm(result)
        print(*result)
