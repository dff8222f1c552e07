"""./run fuzz SECONDS importers: damages ROOT and Parquet files at random. Each must be read, or refused with an Error.

A file's bytes are damaged, or else its values, types and columns, which libraries pass on without a word.
"""

import faulthandler
import logging
import random
import re
import resource
import shutil
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import tracklens
from layouts import acts_trees, colliderml_tables, edm4hep_ntuples, flat_table, ntuple_with_all
from support import simulate, write_rntuples

EXTREMES = (0, -1, 1, 2**31 - 1, -(2**31), 2**63 - 1, 1e38, np.nan, np.inf)
UNFORESEEN = re.compile("cannot be read as events|ended without an answer")  # no reader has named the cause


def layouts_of(events):
    """For each: its files, each with its trees or its one table, each with its columns."""
    tables = {name: ak.Array(rows) for name, rows in colliderml_tables(events).items()}
    numbers = {"event_id": np.arange(len(events))}
    return {
        "colliderml": {f"{name}.parquet": {"": numbers | {k: t[k] for k in t.fields}} for name, t in tables.items()},
        "flat": {"hits.parquet": {"": flat_table(events).to_pydict()}},
        "acts": {f"{name}.root": {name: branches} for name, branches in acts_trees(events, 1).items()},
        "edm4hep": {"a.root": edm4hep_ntuples(events)},
        "ntuple": {"a.root": {"tree": ntuple_with_all()}},
    }


def spoilt(column, chance):
    """One of its lists of numbers is changed in place, in type or in length."""
    form, length, buffers = ak.to_buffers(ak.to_packed(ak.Array(column)))
    key = chance.choice(sorted(buffers))
    values = buffers[key] = np.array(buffers[key])
    if key.endswith("offsets") and len(values) > 2:
        place = chance.randrange(1, len(values) - 1)
        values[place] = chance.choice(values[[place - 1, place + 1]])
    elif key.endswith("data") and len(values) > 0:
        places = slice(None) if chance.random() < 0.3 else chance.randrange(len(values))
        values[places] = np.array(chance.choice(EXTREMES)).astype(values.dtype)
    array = ak.from_buffers(form, length, buffers)
    return ak.values_astype(array, chance.choice(["int8", "uint64", "float32"])) if chance.random() < 0.2 else array


def write_damaged(folder, files, chance):
    victim, way = chance.choice(sorted(files)), chance.choice(["bytes", "values", "values", "absence"])
    for name, trees in files.items():
        trees = {tree: dict(columns) for tree, columns in trees.items()}
        if name == victim and way != "bytes":
            columns = chance.choices(list(trees.values()), [len(columns) for columns in trees.values()])[0]
            title = chance.choice(sorted(columns))
            columns[title] = spoilt(columns[title], chance)
            if way == "absence" and len(columns) > 1:
                del columns[title]
        if name.endswith(".root"):
            write_rntuples(folder / name, trees)
        else:
            columns = {key: ak.to_arrow(ak.Array(values), extensionarray=False) for key, values in trees[""].items()}
            pyarrow.parquet.write_table(pa.table(columns), folder / name, compression="none")
    if way == "bytes":
        content = bytearray((folder / victim).read_bytes())
        for _ in range(chance.randint(1, 8)):
            content[chance.randrange(len(content))] = chance.randrange(256)
        (folder / victim).write_bytes(content[: None if chance.random() < 0.9 else chance.randrange(len(content))])


def outcome_of(folder):
    try:
        for event in tracklens.open(folder, backend="cpu", field=3, beam_spot=(0, 0, 0)):
            assert np.isfinite(tracklens.reconstruct(event).tracks["pt_gev"]).all()
            if event.own_tracks:
                assert np.isfinite(tracklens.import_tracks(event).hits["x_cm"]).all()
    except tracklens.Error as error:
        assert str(error).isprintable(), error
        if UNFORESEEN.search(str(error)):
            print(error)
        return "refused"
    return "read"


def main(seconds, seed):
    warnings.simplefilter("ignore")
    logging.disable()
    resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))  # the importers inherit it
    work = Path(tempfile.mkdtemp(prefix="tracklens-fuzz-"))
    print(f"seed {seed}; the files of a failure stay in {work}")
    options = "--detector odd --field 3 --events 2 --process gun --count 8"
    layouts = layouts_of(simulate(work / "events", *options.split()))
    chance, outcomes, end = random.Random(seed), Counter(), time.monotonic() + seconds
    while time.monotonic() < end:
        layout, folder = chance.choice(sorted(layouts)), work / str(outcomes.total())
        folder.mkdir()
        write_damaged(folder, layouts[layout], chance)
        faulthandler.dump_traceback_later(120, exit=True)
        outcomes[layout, outcome_of(folder)] += 1
        shutil.rmtree(folder)
    shutil.rmtree(work)
    for (layout, outcome), count in sorted(outcomes.items()):
        print(f"{layout}: {count} {outcome}")


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else random.randrange(10**6))
