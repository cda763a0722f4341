"""Does what `halfulp predict --id-column id` does, in batches, with pyarrow and the library that the first argument names.

With no other arguments, it prints their versions.
"""
import importlib
import json
import sys


class WithoutExtras:
    """The libraries load these where they are installed. The job needs neither, so their time must not count against it."""

    @staticmethod
    def find_spec(name, *_):
        if name in ("pandas", "sklearn"):
            raise ModuleNotFoundError(name=name)


sys.meta_path.insert(0, WithoutExtras)

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

library = importlib.import_module(sys.argv[1])
if len(sys.argv) == 2:
    print(f"{sys.argv[1]} {library.__version__} and pyarrow {pa.__version__}")
    sys.exit()

model, data, output, threads = sys.argv[2:]
objective = None
if sys.argv[1] == "onnxruntime":
    options = library.SessionOptions()
    options.intra_op_num_threads = int(threads)
    session = library.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    matrix = session.get_inputs()[0]
    width, predict = matrix.shape[1], lambda rows: session.run([session.get_outputs()[0].name], {matrix.name: rows})[0]
elif sys.argv[1] == "lightgbm":
    booster = library.Booster(model_file=model)
    width, predict = booster.num_feature(), lambda rows: booster.predict(rows, num_threads=int(threads))
    objective = booster.dump_model(num_iteration=1).get("objective", "").partition(" ")[0]
else:
    booster = library.Booster({"nthread": int(threads)}, model_file=model)
    width, predict = booster.num_features(), booster.inplace_predict
    objective = json.loads(booster.save_config())["learner"]["objective"]["name"]
names = [f"f{column}" for column in range(width)]

if data.endswith(".csv"):
    types = pyarrow.csv.ConvertOptions(column_types={name: pa.float32() for name in names})
    batches, open_writer = pyarrow.csv.open_csv(data, convert_options=types), pyarrow.csv.CSVWriter
else:
    batches, open_writer = pyarrow.parquet.ParquetFile(data).iter_batches(), pyarrow.parquet.ParquetWriter

writer = None
for batch in batches:
    rows = np.column_stack([batch[name].to_numpy() for name in names])
    results = predict(rows)
    # A booster that classifies gives probabilities, where the command writes labels.
    if objective in ("binary", "binary:logistic"):
        results = (results > 0.5).astype(np.int64)
    elif objective in ("multiclass", "multiclassova", "multi:softprob"):
        results = results.argmax(axis=1)
    labels = [np.ascontiguousarray(column) for column in results.reshape(len(rows), -1).T]
    table = pa.table([batch["id"], *labels], ["id", *(f"label_{k}" for k in range(len(labels)))])
    writer = writer or open_writer(output, table.schema)
    writer.write_table(table)
writer.close()
