"""Runs the command line, and writes generated events in the layouts of other people's files."""

import json
import os
import subprocess
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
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


def write_tree(path, name, branches):
    with path.open("w+b") as stream, uproot.recreate(stream) as file:
        file.mktree(name, {key: ak.Array(values).type.content for key, values in branches.items()})
        file[name].extend(branches)
    return str(path)


def write_rntuples(path, ntuples):
    """Unlike a TTree, uproot can write these with nested lists."""
    with path.open("w+b") as stream, uproot.recreate(stream) as file:
        for name, fields in ntuples.items():
            file.mkrntuple(name, {key: ak.Array(values) for key, values in fields.items()})
    return str(path)


def write_rows(path, rows, **options):
    """One row for each event, with a list in every column."""
    path.parent.mkdir(parents=True, exist_ok=True)
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    pyarrow.parquet.write_table(pa.table({"event_id": range(len(rows))} | columns), path, **options)


def colliderml_tables(events):
    """Particles are numbered from 0, and the tracks are the true ones."""
    tables = {"tracker_hits": [], "particles": [], "tracks": []}
    for hits, particles in events:
        number = {key: i for i, key in enumerate(particles["particle_id"].tolist())}
        owners = np.array([number.get(key, -1) for key in hits["particle_id"].tolist()])
        own = {key: hits[key] for key in ("x", "y", "z", "volume_id", "layer_id")}
        tables["tracker_hits"].append(own | {"surface_id": hits["module_id"], "particle_id": owners})
        own = {key: particles[key] for key in ("vx", "vy", "vz", "px", "py", "pz")}
        own |= {"particle_id": np.arange(len(number)), "charge": particles["q"]}
        tables["particles"].append(own | {"vertex_primary": (particles["particle_id"] >> 52).astype(np.uint16)})
        x, y, z, px, py, pz, q = (particles[key] for key in ("vx", "vy", "vz", "px", "py", "pz", "q"))
        phi, pt = np.arctan2(py, px), np.hypot(px, py)
        own = {"d0": y * np.cos(phi) - x * np.sin(phi), "z0": z, "phi": phi, "theta": np.arctan2(pt, pz)}
        own |= {"qop": q / np.hypot(pt, pz), "majority_particle_id": np.arange(len(number))}
        tables["tracks"].append(own | {"hit_ids": [np.flatnonzero(owners == i).tolist() for i in range(len(number))]})
    return tables


def write_colliderml(folder, events, **options):
    for name, rows in colliderml_tables(events).items():
        write_rows(folder / f"{name}.parquet", rows, **options)
    return folder
