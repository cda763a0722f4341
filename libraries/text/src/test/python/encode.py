"""Prints what Hugging Face's tokenizers gives for each line of a file, with each of some tokenisers.

A line is a limit, a side to cut and one or two texts as hexadecimal UTF-8, with commas between. Its result is the ids and the type ids.
"""
import sys

from tokenizers import Tokenizer

with open(sys.argv[1]) as lines:
    cases = [line.rstrip("\n").split(",") for line in lines]
for file in sys.argv[2:]:
    tokenizer = Tokenizer.from_file(file)
    tokenizer.no_padding()
    for limit, side, *texts in cases:
        tokenizer.enable_truncation(int(limit), direction=side)
        encoding = tokenizer.encode(*(bytes.fromhex(text).decode() for text in texts))
        print(encoding.ids, encoding.type_ids)
