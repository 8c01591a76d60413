"""bench.py EXTENSION GCIDE_DATABASE: times a build against FTS5's in the same process."""

import os
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time

ROUNDS, TARGET = 5, 3
FTS5 = """BEGIN; CREATE VIRTUAL TABLE fts USING fts5(body, content='');
    INSERT INTO fts(rowid, body) SELECT id, body FROM entries; COMMIT"""
OURS = "CREATE VIRTUAL TABLE idx USING invindex(source=entries, text=body, {})"
BUILDS = {"FTS5": FTS5, "invindex": OURS.format(""), "threads=1": OURS.format("threads=1")}


def seconds(sql):
    with tempfile.TemporaryDirectory() as scratch:
        path = shutil.copy(sys.argv[2], scratch)
        with open(path, "ab") as copy:
            os.fsync(copy.fileno())
        db = sqlite3.connect(path)
        db.enable_load_extension(True)
        db.load_extension(sys.argv[1])
        start = time.perf_counter(), time.process_time()
        db.executescript(sql)
        spent = time.perf_counter() - start[0], time.process_time() - start[1]
        db.close()
    return spent


rounds = [{name: seconds(sql) for name, sql in BUILDS.items()} for _ in range(ROUNDS)]
speeds = {}
for name in BUILDS:
    elapsed = statistics.median(times[name][0] for times in rounds)
    speeds[name], by_processor = (
        statistics.median(times["FTS5"][clock] / times[name][clock] for times in rounds)
        for clock in (0, 1))
    print(f"{name:10} {elapsed:5.2f} s, {speeds[name]:.1f} times as fast as FTS5"
          f" ({by_processor:.1f} by processor time)")
sys.exit(f"The target of {TARGET} is missed." if speeds["invindex"] < TARGET else 0)
