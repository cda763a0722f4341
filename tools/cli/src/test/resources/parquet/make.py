"""Writes the Parquet files of this folder with pyarrow, a writer that shares no code with our reader."""
import datetime
import decimal
import pathlib

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

here = pathlib.Path(__file__).parent


def write(name, columns, **options):
    path = here / name
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path, store_schema=False, write_statistics=False, **options)


def floats(*values):
    return pa.array(values, pa.float32())


def vectors(*values):
    return pa.array(values, pa.list_(pa.float32()))


for codec in ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]:
    write(f"{codec}.parquet", {"a": floats(1, 3, 5), "b": floats(2, 4, 6.5)}, compression=codec, row_group_size=2)

write("types.parquet", {
    "half": np.array([0.5, -2], np.float16),
    "sepal.length": [0.1, 1e300],
    "int8": pa.array([-128, 127], pa.int8()),
    "uint32": pa.array([2**32 - 1, 0], pa.uint32()),
    "uint64": pa.array([2**64 - 1, 2**60 + 2**36 + 1], pa.uint64()),
    "bool": [True, False],
    "decimal": pa.array([decimal.Decimal("-1.25"), decimal.Decimal("0.10")], pa.decimal128(20, 2)),
    "point": [{"x": 1.0, "y": 2.0}, {"x": 3.0, "y": 4.0}],
    "name": ["=1+1", "Zo\u00eb, jr"],
    "day": [datetime.date(2024, 2, 29), None],
    "time": pa.array([1500, 0], pa.timestamp("ms", "UTC")),
    "nested": [[[1.0]], [[2.0]]],
}, data_page_version="2.0")
write("nulls.parquet", {"a": floats(1, None, 3), "v": vectors(None, [1, None], [5, 6]), "none": pa.nulls(3)})
write("vectors.parquet", {"sku": ["p", "q", "r"], "v": vectors([0, 0], [3, 4], [1, 1]), "__index_level_0__": [7, 8, 9]})
write("ragged.parquet", {"v": vectors([1, 2], [3])})
write("parts/part.9.parquet", {"a": floats(1), "b": floats(2)})
write("parts/part.10.parquet", {"b": [4.1], "A": [3]})
write("parts/part.11.parquet", {"a": floats(), "b": floats()})
(here / "parts/_SUCCESS").touch()

count = np.arange(40_000)
write("long.parquet", {
    "a": pa.array(count % 7, pa.float32(), mask=count % 5 == 0),
    "b": pa.array(count // 100, pa.float64(), mask=count % 9001 == 9000),
    "v": pa.array([None if k == 33_333 else [k % 3, k % 11] for k in count.tolist()], pa.list_(pa.float64())),
}, compression="zstd", row_group_size=17_000)
write("bytes.parquet", {"id": [b"ok", b"\xff"], "a": floats(1, 2), "spark": [datetime.datetime(2024, 2, 29, 1, 2, 3), None]},
      use_deprecated_int96_timestamps=True)
write("structs.parquet", {
    "p": [[{"x": 1.0, "item": 2.0}], [{"x": 3.0, "item": 4.0}], [{"x": 5.0, "item": 6.0}]],
    "ml": [{"type": 1, "size": None, "indices": None, "values": [1.0, 2.0, 3.0]}, None,
           {"type": 0, "size": 3, "indices": [2], "values": [9.0]}],
})
