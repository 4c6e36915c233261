"""Read a CSV trace with pyarrow, and sort it by id and time. Argument: FILE"""

import json
import os
import sys

import numpy as np
import pyarrow as pa
from exchange import fastest
from pyarrow import csv

pa.set_cpu_count(int(os.environ["OMP_NUM_THREADS"]))
types = dict.fromkeys(["time", "x", "y", "z", "facing"], pa.float64())
options = csv.ConvertOptions(column_types=types | {"id": pa.int32()})


def read(combine):
    table = csv.read_csv(sys.argv[1], convert_options=options)
    if combine:
        table = table.combine_chunks()
    return table.sort_by([("id", "ascending"), ("time", "ascending")])


# The sort can be faster on one chunk than on the reader's many.
runs = [fastest(lambda: read(combine)) for combine in (False, True)]
seconds, table = min(runs, key=lambda run: run[0])
x = np.round(100 * table["x"].to_numpy()).astype(np.int64)
checksum = int((x * (np.arange(len(x)) % 1009)).sum())
print(json.dumps({"seconds": seconds, "checksum": checksum}))
