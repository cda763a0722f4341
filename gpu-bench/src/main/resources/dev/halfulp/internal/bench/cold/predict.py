"""Does what `halfulp predict --id-column id` does, in batches, with pyarrow and ONNX Runtime."""
import sys

import numpy as np
import onnxruntime
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

if len(sys.argv) == 1:
    print(f"ONNX Runtime {onnxruntime.__version__} and pyarrow {pa.__version__}")
    sys.exit()

model, data, output, threads = sys.argv[1:]
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(threads)
session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
matrix = session.get_inputs()[0]
names = [f"f{column}" for column in range(matrix.shape[1])]

if data.endswith(".csv"):
    types = pyarrow.csv.ConvertOptions(column_types={name: pa.float32() for name in names})
    batches, open_writer = pyarrow.csv.open_csv(data, convert_options=types), pyarrow.csv.CSVWriter
else:
    batches, open_writer = pyarrow.parquet.ParquetFile(data).iter_batches(), pyarrow.parquet.ParquetWriter

writer = None
for batch in batches:
    rows = np.column_stack([batch[name].to_numpy() for name in names])
    (result,) = session.run([session.get_outputs()[0].name], {matrix.name: rows})
    labels = [np.ascontiguousarray(column) for column in result.reshape(len(rows), -1).T]
    table = pa.table([batch["id"], *labels], ["id", *(f"label_{k}" for k in range(len(labels)))])
    writer = writer or open_writer(output, table.schema)
    writer.write_table(table)
writer.close()
