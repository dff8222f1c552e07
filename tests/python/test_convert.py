"""Converts files that uproot writes with the branch names of CMSSW and ACTS, and reconstructs the result."""

import csv
import json
import subprocess
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import pytest
from layouts import helix, ntuple, ntuple_with_all
from support import CLI, cli, write_rntuples, write_tree
from tracklens_importers import acts
from tracklens_importers.convert import main


def rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def only_track(events: Path) -> dict[str, str]:
    subprocess.run([CLI, "reconstruct", events, "--out", events / "out"], check=True)
    (track,) = rows(next((events / "out").glob("*-tracks.csv")))
    return track


def test_tracking_ntuple(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    file = write_tree(tmp_path / "odd: name.root", "trackingNtuple/tree", ntuple())
    assert main([file, "--out", str(tmp_path / "events")]) == 0
    assert "--beam-spot 0.01000 -0.04000 0.50000" in capsys.readouterr().out
    hits = rows(tmp_path / "events/run1-lumi2-event3-hits.csv")
    assert [hit["volume_id"] for hit in hits] == ["1", "1", "1", "1", "3"]
    assert [(hit["sigma_u_cm"], hit["sigma_v_cm"]) for hit in hits[3:]] == [("0.001", "0.002"), ("0.003", "0.001")]
    particles = rows(tmp_path / "events/run1-lumi2-event3-particles.csv")
    assert [(int(p["particle_id"]) >> 52, p["vz_cm"]) for p in particles] == [(2, "4.5"), (1, "0")]
    track = only_track(tmp_path / "events")
    run = json.loads((tmp_path / "events/out/run.json").read_text())
    assert run["beam_spot"] == {"cm": [0.01, -0.04, 0.5], "source": "file"}
    assert (track["hit_ids"], track["charge"]) == ("1 2 3 4", "1")
    assert float(track["pt_gev"]) == pytest.approx(2, rel=1e-3)


def test_other_beam_spots_are_named(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    later = ntuple() | {"event": np.array([4]), "bsp_x": np.array([0.03])}
    files = [write_tree(tmp_path / "a.root", "tree", ntuple()), write_tree(tmp_path / "b.root", "tree", later)]
    assert main([*files, "--out", str(tmp_path)]) == 0
    assert "first in run1-lumi2-event4, the beam lies up to 200 um" in capsys.readouterr().out
    stated = (tmp_path / "conditions.toml").read_text()
    assert main([files[1], "--out", str(tmp_path)]) == 0
    assert "is kept as it was" in capsys.readouterr().out
    assert (tmp_path / "conditions.toml").read_text() == stated


def test_tracking_ntuple_truth(tmp_path):
    muon, pion = 1 << 52 | 2, 2 << 52 | 1

    def owners(branches):
        assert main([write_rntuples(tmp_path / "a.root", {"tree": branches}), "--out", str(tmp_path)]) == 0
        return [int(row["particle_id"]) for row in rows(tmp_path / "run1-lumi2-event3-truth.csv")]

    branches = ntuple() | {"pix_simHitIdx": [[[1, 0], [2], [3], [0, 4], []]]}
    assert owners(branches) == [muon, muon, muon, pion, 0]
    branches["pix_chargeFraction"] = [[[0.7, 0.3], [1.0], [1.0], [0.1, 0.9], []]]
    assert owners(branches) == [muon, muon, muon, muon, 0]


def test_a_slimmed_ntuple(tmp_path, capsys):
    kept = ("pix_x", "pix_y", "pix_z", "pix_subdet", "pix_layer", "pix_detId", "sim_px")
    file = write_tree(tmp_path / "a.root", "tree", {key: ntuple()[key] for key in kept})
    assert main([file, "--out", str(tmp_path)]) == 0
    assert "gives no truth, as it lacks sim_event" in capsys.readouterr().out
    assert [hit["volume_id"] for hit in rows(tmp_path / "event-hits.csv")] == ["1", "1", "1", "1", "3"]


def test_phase2_hits_and_tracks(tmp_path):
    branches = ntuple_with_all()
    assert main([write_rntuples(tmp_path / "a.root", {"tree": branches}), "--out", str(tmp_path)]) == 0
    hits = rows(tmp_path / "run1-lumi2-event3-hits.csv")
    assert [(hit["hit_id"], hit["volume_id"], hit["layer_id"]) for hit in hits[5:]] == [("7", "4", "1")]
    (found,) = rows(tmp_path / "run1-lumi2-event3-tracks.csv")
    assert (found["hit_ids"], found["tip_cm"], found["quality"]) == ("1 2 4 7", "-0.002", "highPurity")
    assert [vertex["z_cm"] for vertex in rows(tmp_path / "run1-lumi2-event3-vertices.csv")] == ["-0.25"]


@pytest.mark.parametrize("layout", ["particle_id", "barcode", "parts", "wide"])
def test_acts_trees(tmp_path: Path, layout: str) -> None:
    parts = dict(zip(acts.BARCODE_BITS, [1, 0, 70000 if layout == "wide" else 5, 1, 3], strict=True))
    barcode = 1 << 52 | 5 << 24 | 1 << 16 | 3
    x, y, z = helix([33.0, 68.5, 114.5, 170.5], 3 / (0.000299792458 * 2))
    hits: dict[str, Any] = {
        "event_id": np.array([4] * 4 + [2] * 4, np.uint32),
        "geometry_id": np.array([17 << 56 | layer << 36 | 9 for layer in (2, 4, 6, 8)] * 2, np.uint64),
        **{name: np.array(values * 2, np.float32) for name, values in (("tx", x), ("ty", y), ("tz", z))},
    }
    particles: dict[str, Any] = {name: ak.Array([[1.0], [2.0]]) for name in acts.PARTICLE_BRANCHES}
    particles["event_id"] = np.array([4, 2], np.uint32)
    if layout == "particle_id":
        hits["particle_id"] = np.full(8, barcode, np.uint64)
        particles["particle_id"] = ak.Array([[barcode]] * 2)
    else:
        particles |= {name: ak.Array([[value]] * 2) for name, value in parts.items()}
        if layout == "barcode":
            hits["barcode"] = ak.Array([list(parts.values())] * 8)
        else:
            hits |= {f"barcode_{name}": np.full(8, value, np.uint32) for name, value in parts.items()}
    files = [write_tree(tmp_path / "p.root", "particles", particles), write_tree(tmp_path / "h.root", "hits", hits)]
    assert main([*files, "--out", str(tmp_path / "events"), "--events", "1"]) == 0
    column, value = ("particle_id_part", "70000") if layout == "wide" else ("particle_id", str(barcode))
    assert [hit[column] for hit in rows(tmp_path / "events/event000000002-hits.csv")] == [value] * 4
    (particle,) = rows(tmp_path / "events/event000000002-particles.csv")
    assert (particle[column], particle["px"]) == (value, "2")
    assert not (tmp_path / "events/event000000004-hits.csv").exists()
    assert float(only_track(tmp_path / "events")["pt_gev"]) == pytest.approx(3, rel=1e-3)


def test_bad_input_is_named(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    whole = Path(write_tree(tmp_path / "whole.root", "tree", ntuple())).read_bytes()
    (tmp_path / "cut.root").write_bytes(whole[:300])
    write_tree(tmp_path / "other.root", "tree", {"a": np.zeros(1)})
    write_tree(tmp_path / "partial.root", "tree", {k: v for k, v in ntuple().items() if k != "pix_layer"})
    causes = {"cut": "cannot be read", "other": "pix_x", "partial": "no branch pix_layer", "absent": "No such file"}
    for name, cause in causes.items():
        assert main([str(tmp_path / f"{name}.root"), "--out", str(tmp_path / "events")]) == 1
        message = capsys.readouterr().err
        assert cause in message and f"{name}.root" in message
    assert not (tmp_path / "events").exists()


def test_the_program_converts_too(tmp_path):
    file = write_tree(tmp_path / "a.root", "tree", ntuple())
    assert "1 event written" in cli("convert", "--events", 1, file, "--out", tmp_path / "events").stdout
    assert only_track(tmp_path / "events")["hit_ids"] == "1 2 3 4"
    assert "--collections" in cli("convert", "--help").stdout
    assert "absent.root" in cli("convert", tmp_path / "absent.root", "--out", tmp_path, status=1).stderr
