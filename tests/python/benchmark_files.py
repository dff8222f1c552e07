"""./run python tests/python/benchmark_files.py [EVENTS]: how soon a long file shows, and the memory to read it all."""

import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import awkward as ak
import numpy as np
import tracklens
from layouts import acts_trees, edm4hep_ntuples, write_colliderml
from support import CLI, simulate, write_rntuples, write_tree


def write_edm4hep(folder, events, turns):
    ntuples = edm4hep_ntuples(events)
    ntuples["events"] = {key: ak.to_packed(ak.Array(column)[turns]) for key, column in ntuples["events"].items()}
    write_rntuples(folder / "events.root", ntuples, entries_a_cluster=20)


def write_acts(folder, events, turns):
    for name, branches in acts_trees([events[turn] for turn in turns], 0).items():
        write_tree(folder / f"{name}.root", name, branches, baskets=200)


def write_ntuple(folder, events, turns):
    hits = [{axis: own[axis] / 10 for axis in "xyz"} | {"layer": own["layer_id"]} for own, _ in events]
    for pix, (own, _) in zip(hits, events, strict=True):
        pix |= {"subdet": np.minimum(own["volume_id"], 2), "detId": own["module_id"]}
    branches = {f"pix_{key}": ak.Array([pix[key] for pix in hits])[turns] for key in hits[0]}
    numbers = dict.fromkeys(("run", "lumi", "event"), np.arange(len(turns)))
    write_tree(folder / "ntuple.root", "tree", branches | numbers, baskets=200)


def megabytes():
    """Of this process and its importers."""
    children = [pid for path in Path("/proc/self/task").glob("*/children") for pid in path.read_text().split()]
    return sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in ["self", *children]) * 4096 / 1e6


def read_all(folder):
    logging.disable()
    start = time.perf_counter()
    hits, sizes = np.transpose([(len(event), megabytes()) for event in tracklens.open(folder)])
    each = 1e3 * (time.perf_counter() - start) / len(hits)
    print(f"{hits.mean():8.0f}{each:12.1f}{sizes[: len(sizes) // 4].max():12.0f}{sizes.max():10.0f}")


def main(count):
    print(f"{'':16}{'picture, s':>10}{'hits':>8}{'ms an event':>12}{'MB, 1st 1/4':>12}{'MB, all':>10}", flush=True)
    with tempfile.TemporaryDirectory() as name:
        work, turns = Path(name), np.arange(count) % 4
        odd = simulate(work / "odd", "--detector", "odd", "--events", 4, "--pileup", 10)
        cms = simulate(work / "cms", "--events", 4, "--pileup", 15)
        writers = {
            "ColliderML": lambda folder: write_colliderml(folder, odd, turns),
            "ACTS": lambda folder: write_acts(folder, odd, turns),
            "EDM4hep": lambda folder: write_edm4hep(folder, odd, turns),
            "trackingNtuple": lambda folder: write_ntuple(folder, cms, turns),
        }
        for layout, write in writers.items():
            (folder := work / layout).mkdir()
            write(folder)
            start = time.perf_counter()
            subprocess.run(
                [CLI.with_name("tracklens"), folder, "--export", work / "a.png"], check=True, capture_output=True
            )
            print(f"{layout:16}{time.perf_counter() - start:10.1f}", end="", flush=True)
            subprocess.run([sys.executable, __file__, folder], check=True)


if __name__ == "__main__":
    argument = sys.argv[1] if len(sys.argv) > 1 else "1000"
    main(int(argument)) if argument.isdigit() else read_all(argument)
