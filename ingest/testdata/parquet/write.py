"""Write one synthetic walk in the encodings and types of pyarrow and DuckDB. See walkOf in parquet_test.go."""

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq


def walk(rows=40):
    i = range(rows)
    return {
        "time": [k // 2 / 8 for k in i],
        "id": [k % 2 + 1 for k in i],
        "x": [k % 1000 / 4 - 5 for k in i],
        "y": [k % 1000 / -2 for k in i],
    }


def write(name, columns, **options):
    pq.write_table(pa.table(columns), f"pyarrow-{name}.parquet", write_statistics=False, **options)


def encoded(**encodings):
    return {"use_dictionary": False, "column_encoding": encodings}


w, long = walk(), walk(12_000)
ms = [int(1000 * t) for t in w["time"]]
write("lz4", w, compression="lz4")
write("split", w, data_page_version="2.0", **encoded(**dict.fromkeys(w, "BYTE_STREAM_SPLIT")))
long = {"time_ms": [int(1000 * t) for t in long.pop("time")]} | long
write("delta", long, compression="zstd", **encoded(time_ms="DELTA_BINARY_PACKED", id="DELTA_BINARY_PACKED"))
write("duration", w | {"time": pa.array(ms, pa.duration("ms")), "z": pa.nulls(40)})
write("duration-ns", w | {"time": pa.array([t * 10**6 for t in ms], pa.duration("ns"))})
write("half", w | {"x": pa.array(w["x"]).cast(pa.float16()), "id": pa.array(w["id"], pa.uint8())})
write("int96", w | {"time": pa.array(ms, pa.timestamp("ms"))}, use_deprecated_int96_timestamps=True)
pairs = list(zip(w["x"], w["y"]))
before = {"gear": [{"ammo": 7, "items": [{"x": 1}]}] * 40, "time": w["time"], "id": w["id"]}
write("struct", before | {"position": [{"x": x, "y": y} for x, y in pairs]})
write("list", before | {"pos": [list(pair) for pair in pairs]}, row_group_size=25)

for name, columns in {
    "v2": "*",
    "types": "to_milliseconds((1000 * time)::int) AS time, id::varchar AS id, x::decimal(30, 2) AS x, y::decimal(9, 1) AS y",
}.items():
    table = pa.table(walk(12_000 if name == "v2" else 40))
    duckdb.sql(f"COPY (SELECT {columns} FROM \"table\") TO 'duckdb-{name}.parquet' (PARQUET_VERSION v2, COMPRESSION zstd)")
