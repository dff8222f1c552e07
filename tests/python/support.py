"""Runs the command line, and writes ROOT files."""

import json
import os
import subprocess
from pathlib import Path

import awkward as ak
import pyarrow as pa
import pyarrow.csv
import pytest
import uproot
from tracklens.installation import PREFIX

ROOT = Path(__file__).parents[2]
CLI = PREFIX / "bin/tracklens-cli"


def shared(relative):
    folder = Path(os.environ.get("TRACKLENS_SHARED") or ROOT.parent / "shared")
    if not folder.exists():
        pytest.skip(f"there is no {folder}")
    return folder / relative


def cli(*words, status=0):
    done = subprocess.run([CLI, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def cli_json(*words):
    return json.loads(cli(*words, "--json").stdout)


def read_csv(path):
    options = pyarrow.csv.ConvertOptions(column_types={"particle_id": pa.uint64(), "hit_ids": pa.string()})
    table = pyarrow.csv.read_csv(path, convert_options=options)
    return {key: table[key].to_numpy() for key in table.column_names}


def simulate(folder, *options):
    """The hits, with their particles' ids, and the particles of each event."""
    cli("simulate", "--out", folder, *options)
    events = []
    for path in sorted(folder.glob("*-hits.csv")):
        hits, truth, particles = (
            read_csv(str(path).replace("-hits.", r)) for r in ("-hits.", "-truth.", "-particles.")
        )
        events.append((hits | truth, particles))
    return events


def write_tree(path, name, branches, baskets=2):
    with path.open("w+b") as stream, uproot.recreate(stream) as file:
        file.mktree(name, {key: ak.Array(values).type.content for key, values in branches.items()})
        entries = len(next(iter(branches.values())))
        step = -(-entries // baskets)
        for start in range(0, entries, step):
            file[name].extend({key: values[start : start + step] for key, values in branches.items()})
    return str(path)


def write_rntuples(path, ntuples, entries_a_cluster=100):
    """Unlike a TTree, uproot can write these with nested lists."""
    with path.open("w+b") as stream, uproot.recreate(stream) as file:
        for name, fields in ntuples.items():
            entries = ak.Array({key: ak.Array(values) for key, values in fields.items()})
            ntuple = file.mkrntuple(name, entries[:entries_a_cluster])
            for start in range(entries_a_cluster, len(entries), entries_a_cluster):
                ntuple.extend(entries[start : start + entries_a_cluster])
    return str(path)
