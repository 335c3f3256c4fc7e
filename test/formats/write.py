"""Writes this folder's data sets as Python's own libraries do. It needs pyarrow: python write.py"""

import csv
import datetime
import decimal
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
SAMPLES = (HERE.parents[1] / "media" / "samples" / "samples.c").read_text().strip().split("\n\n")[1:13]
CODE = [text.replace("{", '{ /* "größe"; a,b */', 1) for text in SAMPLES]
LABELS = [at % 2 for at in range(len(CODE))]
IDS = [2**60 + at if at % 3 == 0 else at + 100 for at in range(len(CODE))]
ROWS = list(zip(IDS, CODE, LABELS, strict=True))

with open(HERE / "rows.jsonl", "w") as file:
    for idx, code, label in ROWS:
        print(json.dumps({"idx": idx, "func": code, "target": label, "score": float("nan")}), file=file)

with open(HERE / "rows.json", "w") as file:
    objects = [{"id": idx, "code": code, "label": bool(label), "size": float("-inf")} for idx, code, label in ROWS]
    json.dump(objects, file, indent=1)

with open(HERE / "rows.csv", "w", newline="", encoding="utf-8-sig") as file:
    writer = csv.writer(file, delimiter=";", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["ID", "commit", "func_before", "func_after", "vul"])
    for idx, code, label in ROWS:
        writer.writerows([[idx, "007", code, "=1+1", float(label)], []])

with open(HERE / "rows.tsv", "w", newline="", encoding="utf-8") as file:
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    writer.writerow(["label", "idx", "code"])
    writer.writerows([["SAFE", "DEFECTIVE"][label], idx, code] for idx, code, label in ROWS)

OTHERS = {
    "price": [decimal.Decimal("12345678901234567890.12") + at for at in range(len(CODE))],
    "seen": pa.array([1_700_000_000_123_456_789 + at for at in range(len(CODE))], pa.timestamp("ns")),
    "count": pa.array([2**32 - 1 - at for at in range(len(CODE))], pa.uint32()),
    "day": [None if at % 4 == 0 else datetime.date(2020, 1, at) for at in range(len(CODE))],
    "cwe": [[None, [], ["CWE-20", None, f"CWE-{at}"]][at % 3] for at in range(len(CODE))],
    "origin": [None if at == 5 else {"lines": [at, at + 1], "raw": bytes([255, at])} for at in range(len(CODE))],
}
for codec, labels, options in [
    ("snappy", LABELS, {"row_group_size": 5}),
    ("zstd", [bool(label) for label in LABELS], {"data_page_version": "2.0", "use_dictionary": False}),
    ("gzip", LABELS, {"data_page_size": 1, "write_batch_size": 2, "use_deprecated_int96_timestamps": True}),
]:
    table = pa.table({"id": IDS, "func": CODE, "target": labels, **OTHERS})
    pq.write_table(table, HERE / f"{codec}.parquet", compression=codec, write_statistics=False, **options)
