"""ROOT and Parquet files. Generated events, whose result is known, are written in each layout."""

import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import tracklens
from support import (
    CLI,
    cli,
    cli_json,
    colliderml_tables,
    shared,
    write_colliderml,
    write_rntuples,
    write_rows,
    write_tree,
)
from test_convert import ntuple
from tracklens_importers import parquet, podio
from tracklens_importers.files import Finder


def tracks_from_arrays(events):
    """What every layout must give."""
    keys = ("x", "y", "z", "volume_id", "layer_id")
    made = [tracklens.Event.from_arrays(**{key: hits[key] for key in keys}) for hits, _ in events]
    return tracklens.table(made, "tracks", field=3, beam_spot=(0, 0, 0))


def assert_same_tracks(sample, expected):
    found = tracklens.table(sample, "tracks", field=3, beam_spot=(0, 0, 0))
    assert len(found["pt_gev"]) > 100
    assert found["hit_ids"].tolist() == expected["hit_ids"].tolist()
    assert found["pt_gev"].tolist() == expected["pt_gev"].tolist()


def flat_table(events, event_title="event_id"):
    keys = ("hit_id", "x", "y", "z", "volume_id", "layer_id")
    parts = [{event_title: np.full(len(h["x"]), i)} | {key: h[key] for key in keys} for i, (h, _) in enumerate(events)]
    return pa.concat_tables(map(pa.table, parts))


def test_colliderml(tmp_path, odd_events):
    folder = write_colliderml(tmp_path, odd_events, row_group_size=4)
    sample = tracklens.open(folder)
    assert sample.names == [f"event{i:09}" for i in range(6)]
    assert_same_tracks(sample, tracks_from_arrays(odd_events))
    assert tracklens.conditions(sample)["used"]["field"] == {"tesla": 3, "source": "measured"}
    ours = cli_json("validate", *folder.glob("*.parquet"))
    assert ours == tracklens.validate(sample)
    assert ours["efficiency"] > 0.85 and ours["pt_resolution"] < 0.06
    theirs = cli_json("validate", folder, "--tracks", folder)
    assert (
        theirs
        == tracklens.validate(sample, tracks=True)
        == tracklens.validate(sample, tracks=folder / "tracks.parquet")
    )
    assert theirs["efficiency"] == 1 and theirs["pt_resolution"] < 1e-5 and theirs["tip_resolution_um"] < 0.1


def test_own_tracks_follow_the_beam_spot(tmp_path, odd_events):
    sample = tracklens.open(write_colliderml(tmp_path, odd_events), beam_spot=(0.03, -0.02, 1))
    figures = tracklens.validate(sample, tracks=True)
    assert figures["tip_resolution_um"] < 0.5 and figures["zip_resolution_um"] < 20


def test_stated_conditions_win_over_the_truth(tmp_path, odd_events):
    write_colliderml(tmp_path, odd_events)
    (tmp_path / "conditions.toml").write_text("version = 1\nfield_t = 2.5\n")
    report = tracklens.conditions(tmp_path)
    assert report["used"]["field"] == {"tesla": 2.5, "source": "file"}
    assert [finding["option"] for finding in report["findings"]] == ["--field 3"]


def test_converted_events_are_the_same(tmp_path, odd_events):
    write_colliderml(tmp_path, odd_events)
    cli("convert", tmp_path, "--out", tmp_path / "csv")
    assert cli_json("validate", tmp_path / "csv") == cli_json("validate", tmp_path)
    assert tracklens.validate(tmp_path / "csv", tracks=tmp_path / "csv") == tracklens.validate(tmp_path, tracks=True)


@pytest.mark.parametrize("pattern", ["ttbar_{table}/train-0.parquet", "{level}/{table}/v1.{level}.{table}.0-5.parquet"])
def test_companions_in_other_folders(tmp_path, odd_events, pattern):
    paths = {}
    for name, rows in colliderml_tables(odd_events).items():
        paths[name] = tmp_path / pattern.format(table=name, level="truth" if name == "particles" else "reco")
        write_rows(paths[name], rows)
    for given in (paths["tracker_hits"], paths["particles"], paths["tracker_hits"].parents[1]):
        assert tracklens.validate(given, tracks=True)["efficiency"] == 1


def test_files_that_count_their_events_alike(tmp_path, odd_events):
    for shard, events in enumerate([odd_events[:2], odd_events[2:5]]):
        for name, rows in colliderml_tables(events).items():
            write_rows(tmp_path / f"{name}_{shard}.parquet", rows)
    sample = tracklens.open(tmp_path)
    assert len(set(sample.names)) == 5 and sample.names[2] == "tracker_hits_1-event000000000"
    assert tracklens.validate(sample, tracks=tmp_path)["efficiency"] == 1


def test_flat_table_in_any_order(tmp_path, odd_events):
    table = flat_table(odd_events, "Trigger").rename_columns(
        {"layer_id": "plane", "x": "X [mm]", "y": "y_mm", "z": "z/mm"}
    )
    shuffled = table.take(np.random.default_rng(1).permutation(len(table)))
    pyarrow.parquet.write_table(shuffled, tmp_path / "mine.parquet", row_group_size=500)
    with pytest.raises(tracklens.Error, match="mine.parquet.*layer"):
        tracklens.open(tmp_path / "mine.parquet")[0]
    sample = tracklens.open(tmp_path, column={"layer": "plane", "event_id": "Trigger"})
    assert_same_tracks(sample, tracks_from_arrays(odd_events))


def test_a_row_group_is_read_in_pieces(tmp_path, odd_events, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_BYTES", 1)
    write_rows(tmp_path / "hits.parquet", colliderml_tables(odd_events)["tracker_hits"] * 5, row_group_size=20)
    file = parquet.ParquetFile(tmp_path / "hits.parquet")
    for row in (0, 17, 15, 3, 29, 20, 19, 4):
        assert file.read((row,))["x"].to_pylist() == odd_events[row % 6][0]["x"].tolist()
        assert sum(batch.num_rows for _, batch in file._batches) <= parquet.KEPT_BATCHES


def test_a_changed_file_is_noticed(tmp_path, odd_events):
    pyarrow.parquet.write_table(flat_table(odd_events[:2]), tmp_path / "a.parquet")
    sample = tracklens.open(tmp_path)
    assert len(sample[1]) == len(odd_events[1][0]["x"])
    pyarrow.parquet.write_table(flat_table(odd_events[3:4]), tmp_path / "a.parquet")
    assert len(sample[0]) == len(odd_events[3][0]["x"])
    with pytest.raises(tracklens.Error, match="no event event000000001 any more"):
        sample[1]


def signal_importers(number, state):
    importers = [
        int(child) for path in Path("/proc/self/task").glob("*/children") for child in path.read_text().split()
    ]
    assert importers
    for child in importers:
        assert b"tracklens_importers" in Path(f"/proc/{child}/cmdline").read_bytes()
        os.kill(child, number)
        os.waitid(os.P_PID, child, state | os.WNOWAIT)


def test_a_killed_importer_is_replaced(tmp_path, odd_events):
    sample = tracklens.open(write_colliderml(tmp_path, odd_events))
    signal_importers(signal.SIGKILL, os.WEXITED)
    assert len(sample[2]) == len(odd_events[2][0]["x"])


def test_a_read_that_does_not_end_is_cancelled(tmp_path, odd_events):
    sample = tracklens.open(write_colliderml(tmp_path, odd_events))
    signal_importers(signal.SIGSTOP, os.WSTOPPED)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sample[2]
    assert len(sample[2]) == len(odd_events[2][0]["x"])


def write_acts(folder, events, dropped):
    """The space points lack the first `dropped` hits of each event, and count their measurements without those."""
    hits, points = [], []
    for number, (own, _) in enumerate(events):
        ids = (own["volume_id"] << 56 | own["layer_id"] << 36 | own["module_id"]).astype(np.uint64)
        both = {"event_id": np.full(len(ids), number, np.uint32), "geometry_id": ids}
        hits.append(both | {"particle_id": own["particle_id"]} | {f"t{axis}": own[axis] + 0.01 for axis in "xyz"})
        point = {key: column[dropped:] for key, column in (both | {axis: own[axis] for axis in "xyz"}).items()}
        points.append(point | {"measurement_id": np.arange(len(ids) - dropped), "var_r": 0 * point["x"]})
    for name, parts in (("hits", hits), ("spacepoints", points)):
        write_tree(
            folder / f"{name}.root", name, {key: np.concatenate([p[key] for p in parts[::-1]]) for key in parts[0]}
        )
    particles = {
        key: ak.unflatten(np.concatenate([p[key] for _, p in events]), [len(p[key]) for _, p in events])
        for key in events[0][1]
    }
    write_tree(folder / "particles_simulation.root", "particles", particles | {"event_id": np.arange(len(events))})


@pytest.mark.parametrize("dropped", [0, 3])
def test_acts_space_points(tmp_path, odd_events, dropped):
    write_acts(tmp_path, odd_events, dropped)
    for given in tmp_path.glob("*.root"):
        event, true = tracklens.open(given)[4], odd_events[4][0]
        assert event.collections == {"spacepoints": True, "hits": False}
        assert event.hits["particle_id"].tolist() == true["particle_id"][dropped:].tolist()
        assert event.hits["x_cm"] == pytest.approx(true["x"][dropped:] / 10, abs=1e-5)
    simulated = tracklens.open(tmp_path, collections="hits")[4]
    assert simulated.hits["x_cm"] == pytest.approx(true["x"] / 10 + 0.001, abs=1e-5)
    with pytest.raises(tracklens.Error, match="no collection clusters, only spacepoints, hits"):
        tracklens.open(tmp_path, collections="clusters")[0]


def test_acts_measurements(tmp_path):
    """A barrel of flat modules on the x axis, whose u runs along y and v along z."""
    ids = [17 << 56 | layer << 36 | 1 for layer in (2, 4, 6, 8)]
    radii = (33, 69, 115, 170)
    rotation = "rot_xu,rot_xv,rot_yu,rot_yv,rot_zu,rot_zv"
    modules = [
        f"geometry_id,module_id,cx,cy,cz,{rotation},bounds_type,bound_param0,bound_param1,bound_param2,bound_param3"
    ]
    modules += [f"{i},1,{r},0,10,0,0,1,0,0,1,6,-8,-36,8,36" for i, r in zip(ids, radii, strict=True)]
    measurements = ["measurement_id,geometry_id,local_key,local0,local1,var_local0,var_local1"]
    measurements += [f"{k},{i},\x06,{k / 2},{-k},0.0004,0.0009" for k, i in enumerate([*ids, ids[0] + 1])]
    (tmp_path / "detectors.csv").write_text("\n".join(modules) + "\n")
    (tmp_path / "e-measurements.csv").write_text("\n".join(measurements) + "\n")
    event = tracklens.open(tmp_path)[0]
    hits = event.hits
    expected = {"x_cm": [3.3, 6.9, 11.5, 17], "y_cm": [0, 0.05, 0.1, 0.15], "z_cm": [1, 0.9, 0.8, 0.7]}
    for key, values in (expected | {"sigma_u_cm": [0.002] * 4, "sigma_v_cm": [0.003] * 4}).items():
        assert hits[key] == pytest.approx(values)
    assert any("1 measurements lie on no flat module" in note for note in event.notes)

    simulated = [f"7,{i},{r},0,0" for i, r in zip(ids, radii, strict=True)]
    (tmp_path / "e-hits.csv").write_text("\n".join(["particle_id,geometry_id,tx,ty,tz", *simulated, ""]))
    assert tracklens.open(tmp_path)[0].hits["particle_id"].tolist() == [7] * 4
    assert tracklens.open(tmp_path)[0].hits["z_cm"][0] == 1
    assert tracklens.open(tmp_path, collections=["hits"])[0].hits["z_cm"][0] == 0
    (tmp_path / "detectors.csv").write_text(modules[0] + "\n")
    assert tracklens.open(tmp_path)[0].collections == {"measurements": False, "hits": True}


def test_each_beam_spot_of_an_ntuple_is_used(tmp_path):
    first, second = ntuple(), ntuple() | {"event": np.array([4]), "bsp_x": np.array([0.03])}
    file = write_tree(tmp_path / "a.root", "tree", {key: ak.concatenate([first[key], second[key]]) for key in first})
    spots = [tracklens.reconstruct(event).conditions["beam_spot"] for event in tracklens.open(file)]
    assert spots == [{"cm": [x, -0.04, 0.5], "source": "file"} for x in (0.01, 0.03)]
    cli("table", file, "--table", "tracks", "--out", tmp_path / "tracks.csv")
    tips = pyarrow.csv.read_csv(tmp_path / "tracks.csv")["tip_cm"].to_numpy().astype(np.float32)
    assert tips.tolist() == tracklens.table(file, "tracks")["tip_cm"].tolist()


def edm4hep_event(hits, particles):
    """The measured hits are the simulated ones in reverse, and the barrel and the disks share their system."""
    relation = lambda collection, index: {"collectionID": np.full(len(index), collection, np.uint32), "index": index}  # noqa: E731
    vector = lambda table, prefix: ak.zip({axis: table[prefix + axis] for axis in "xyz"})  # noqa: E731
    owners = np.searchsorted(ids := np.sort(particles["particle_id"]), hits["particle_id"])
    particles = {key: column[np.argsort(particles["particle_id"])] for key, column in particles.items()}
    rows, zeros = np.arange(len(owners)), np.zeros(len(owners))
    simulated = {"cellID": (1 | hits["layer_id"] << 9 | (hits["volume_id"] - 16) << 13).astype(np.uint64)}
    simulated |= {"position": vector(hits, "")}
    azimuth = np.arctan2(hits["y"], hits["x"])
    axes = {"u": ak.zip({"a": zeros, "b": zeros}), "v": ak.zip({"a": zeros + np.pi / 2, "b": azimuth + np.pi / 2})}
    measured = simulated | axes | {"du": zeros + 0.03, "dv": zeros + 0.02, "eDepError": zeros}
    order, counts = np.argsort(owners, kind="stable"), np.bincount(owners, minlength=len(ids))
    pt, each = np.hypot(particles["px"], particles["py"]), np.arange(len(ids))
    phi = np.arctan2(particles["py"], particles["px"])
    states = {"location": 0 * each + 1, "D0": particles["vy"] * np.cos(phi) - particles["vx"] * np.sin(phi), "phi": phi}
    states |= {
        "omega": 0.000299792458 * 3 * particles["q"] / pt,
        "Z0": particles["vz"],
        "tanLambda": particles["pz"] / pt,
    }
    collections = {
        "MCParticles": {"PDG": particles["particle_type"], "generatorStatus": 0 * each + 1, "charge": particles["q"]}
        | {"vertex": vector(particles, "v"), "momentum": vector(particles, "p")},
        "PixelSim": simulated | {"pathLength": zeros, "quality": 0 * rows},
        "_PixelSim_particle": relation(3_000_000_000, owners),
        "PixelHits": {key: column[::-1] for key, column in measured.items()},
        "StripHits": {key: column[:2] for key, column in measured.items()},
        "Links": {"weight": zeros + 1},
        "_Links_from": relation(12, rows[::-1]),
        "_Links_to": relation(11, rows),
        "Tracks": {"trackStates_begin": each, "trackStates_end": each + 1}
        | {"trackerHits_begin": np.cumsum(counts) - counts, "trackerHits_end": np.cumsum(counts)},
        "_Tracks_trackerHits": relation(12, rows[::-1][order]),
        "_Tracks_trackStates": states | {"referencePoint": ak.zip({axis: 0.0 * each for axis in "xyz"})},
    }
    return {name: ak.zip(members, depth_limit=1).tolist() for name, members in collections.items()}


@pytest.mark.parametrize("version", ["old", "new"])
def test_edm4hep_rntuple(tmp_path, odd_events, version):
    events = [edm4hep_event(*event) for event in odd_events]
    ids = {"MCParticles": 3_000_000_000, "PixelSim": 11, "PixelHits": 12, "StripHits": 13}
    table = {"events___CollectionTypeInfo": [[{"collectionID": number, "name": name} for name, number in ids.items()]]}
    if version == "old":
        table = {"events___idTable": [list(ids.values())], "events_collectionNames": [list(ids)]}
    encoding = {
        "GPStringKeys": [["PixelSim__CellIDEncoding"]],
        "GPStringValues": [[["system:7,side:-2,layer:6,x:32:-16"]]],
    }
    ntuples = {"events": {key: [event[key] for event in events] for key in events[0]}, "podio_metadata": table}
    file = write_rntuples(tmp_path / "a.root", ntuples | {"metadata": encoding})

    sample = tracklens.open(file)
    assert sample[0].collections == {"PixelHits": True, "StripHits": False, "PixelSim": False}
    assert (sample[0].hits["sigma_u_cm"][0], sample[0].hits["sigma_v_cm"][0]) == pytest.approx((0.002, 0.003))
    assert tracklens.conditions(sample)["used"]["field"] == {"tesla": 3, "source": "measured"}
    for events in (sample, tracklens.open(file, collections="PixelSim")):
        assert tracklens.validate(events, min_layers=4)["efficiency"] > 0.9
        theirs = tracklens.validate(events, tracks=True)
        assert theirs["efficiency"] == 1 and theirs["pt_resolution"] < 1e-5 and theirs["tip_resolution_um"] < 0.1
    unlinked = {key: column for key, column in ntuples["events"].items() if "Links" not in key}
    other = write_rntuples(tmp_path / "b.root", ntuples | {"events": unlinked, "metadata": encoding})
    assert tracklens.open(other)[0].collections["PixelSim"]
    assert not tracklens.open(other, collections="PixelHits")[0].has_truth
    unstated = Finder().reader(Path(write_rntuples(tmp_path / "c.root", ntuples))).read("event000000000", [], False)
    assert "states no cellID encoding" in unstated.notes[0]


def test_cell_id_fields():
    fields = podio.bit_fields("system:5,side:-2,layer:6,x:32:-16,y:-16")
    cell = np.array([3 | 3 << 5 | 37 << 7 | 0xFFFE << 32 | 0x8000 << 48], np.uint64)
    assert [podio.decode(cell, field)[0] for field in fields.values()] == [3, -1, 37, -2, -32768]


def test_damaged_and_foreign_files(tmp_path, odd_events):
    whole = (write_colliderml(tmp_path / "good", odd_events) / "tracker_hits.parquet").read_bytes()
    root = Path(write_tree(tmp_path / "whole.root", "tree", ntuple())).read_bytes()
    contents = {"cut.parquet": whole[:-99], "cut.root": root[:300], "empty.root": b"", "page.parquet": b"<html>"}
    contents["holed.parquet"] = whole[:200] + bytes(len(whole) // 2) + whole[200 + len(whole) // 2 :]
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    write_tree(tmp_path / "muons.root", "Events", {"pt": np.zeros(1)})
    pyarrow.parquet.write_table(pa.table({"pt": [1.0]}), tmp_path / "muons.parquet")
    causes = {"cut.parquet": "cannot be read as Parquet", "holed.parquet": "cannot be read as Parquet"}
    causes |= {"cut.root": "cannot be read as ROOT", "empty.root": "it is empty", "page.parquet": "neither a ROOT nor"}
    for name, cause in (causes | {"muons.root": "its trees are Events", "muons.parquet": "its columns are pt"}).items():
        with pytest.raises(tracklens.Error, match=f"{name}: .*{cause}") as raised:
            tracklens.open(tmp_path / name)[0]
        assert str(raised.value).isprintable()

    shutil.copy(tmp_path / "cut.parquet", tmp_path / "good")
    done = cli("validate", tmp_path / "good", status=1)
    assert "In 6 events" in done.stdout and "cut.parquet: cannot be read" in done.stderr
    (tmp_path / "good/particles.parquet").write_bytes(whole[:99])
    assert (
        "particles.parquet: cannot be read" in cli("validate", tmp_path / "good/tracker_hits.parquet", status=1).stderr
    )


def test_a_program_without_importers_says_so(tmp_path, odd_events):
    (tmp_path / "bin").mkdir()
    bare = shutil.copy(CLI, tmp_path / "bin")
    for words in (["validate", write_colliderml(tmp_path / "events", odd_events)], ["convert"], ["doctor"]):
        done = subprocess.run([bare, *words], capture_output=True, text=True)
        assert "reads neither ROOT nor Parquet" in done.stderr + done.stdout
    assert "CSV, ROOT and Parquet: uproot" in cli("doctor").stdout


def test_shared_files():
    figures = cli_json("validate", shared("data/colliderml"))
    assert figures["efficiency"] >= 0.88 and figures["pt_resolution"] <= 0.06 and figures["leading_vertex_right"] >= 0.9
    assert tracklens.validate(shared("data/colliderml"), tracks=True)["pt_resolution"] < 0.015
    cld = tracklens.open(shared("data/edm4hep/cld_rec.root"))
    found = tracklens.table(cld, "particles")["found"]
    assert len(found) == 10 and found.sum() >= 9
    theirs = tracklens.validate(cld, tracks=True)
    assert theirs["efficiency"] == 1 and theirs["pt_resolution"] < 0.015 and theirs["tip_resolution_um"] < 20
    for folder, collection in (("odd-muons-root", "spacepoints"), ("odd-digitised", "measurements")):
        sample = tracklens.open(shared(f"data/acts/{folder}"))
        assert sample[0].collections[collection] and tracklens.validate(sample, min_layers=4)["efficiency"] >= 0.97
    assert tracklens.validate(shared("cases/root-layouts/trackingNtuple.root"))["efficiency"] > 0.95
