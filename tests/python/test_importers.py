"""ROOT and Parquet files. Generated events, whose result is known, are written in each layout."""

import gc
import re
import shutil
from pathlib import Path

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
import tracklens
from layouts import (
    EDM4HEP_IDS,
    acts_trees,
    colliderml_tables,
    edm4hep_ntuples,
    flat_table,
    ntuple,
    ntuple_with_all,
    write_colliderml,
    write_rows,
)
from support import ROOT, cli, cli_json, read_csv, shared, write_rntuples, write_tree
from tracklens_importers import parquet, podio
from tracklens_importers.files import Finder


def tracks_from_arrays(events):
    """What every layout must give."""
    keys = ("x", "y", "z", "volume_id", "layer_id", "module_id")
    made = [tracklens.Event.from_arrays(**{key: hits[key] for key in keys}) for hits, _ in events]
    return tracklens.table(made, "tracks", field=3, beam_spot=(0, 0, 0))


def assert_same_tracks(sample, expected):
    found = tracklens.table(sample, "tracks", field=3, beam_spot=(0, 0, 0))
    assert len(found["pt_gev"]) > 100
    assert found["hit_ids"].tolist() == expected["hit_ids"].tolist()
    assert found["pt_gev"].tolist() == expected["pt_gev"].tolist()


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


def test_column_types_of_other_programs(tmp_path, odd_events):
    table = flat_table(odd_events)
    types = {"layer_id": pa.float64(), "volume_id": pa.decimal128(20, 0), "event_id": pa.uint8()}
    table = table.cast(pa.schema((field.name, types.get(field.name, field.type)) for field in table.schema))
    table = table.append_column("remark", pa.array(['a, "b"'] * len(table)).dictionary_encode())
    pyarrow.parquet.write_table(table.append_column("lists", pa.array([[1]] * len(table))), tmp_path / "a.parquet")
    assert_same_tracks(tracklens.open(tmp_path), tracks_from_arrays(odd_events))


def test_a_row_group_is_read_in_pieces(tmp_path, odd_events, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_BYTES", 1)
    write_rows(tmp_path / "hits.parquet", colliderml_tables(odd_events)["tracker_hits"] * 5, row_group_size=20)
    file = parquet.ParquetFile(tmp_path / "hits.parquet")
    for row in (0, 17, 15, 3, 29, 20, 19, 4):
        assert file.read((row,))["x"].to_pylist() == odd_events[row % 6][0]["x"].tolist()
        assert sum(batch.num_rows for _, batch in file._batches) <= parquet.KEPT_BATCHES


def test_parquet_has_the_event_columns_of_csv(tmp_path):
    header = (ROOT / "engine/io/event/EventRows.h").read_text()
    titles = re.findall(r'"(\w+)"', header.split("Names names{")[1].split("}")[0])
    assert "ievt" in titles
    for title in titles:
        table = pa.table({title: [4, 9], "x": [30.0, 30.0], "y": [0.0, 1.0], "z": [0.0, 0.0], "layer": [0, 0]})
        pyarrow.parquet.write_table(table, tmp_path / f"{title}.parquet")
    assert len(tracklens.open(*sorted(tmp_path.iterdir()))) == 2 * len(titles)


def test_a_changed_file_is_noticed(tmp_path, odd_events):
    pyarrow.parquet.write_table(flat_table(odd_events[:2]), tmp_path / "a.parquet")
    sample = tracklens.open(tmp_path)
    assert len(sample[1]) == len(odd_events[1][0]["x"])
    pyarrow.parquet.write_table(flat_table(odd_events[3:4]), tmp_path / "a.parquet")
    assert len(sample[0]) == len(odd_events[3][0]["x"])
    with pytest.raises(tracklens.Error, match="no event event000000001 any more"):
        sample[1]


@pytest.mark.parametrize("dropped", [0, 3])
def test_acts_space_points(tmp_path, odd_events, dropped):
    for name, branches in acts_trees(odd_events, dropped).items():
        write_tree(tmp_path / f"{name}.root", name, branches)
    for given in tmp_path.glob("*.root"):
        event, true = tracklens.open(given)[4], odd_events[4][0]
        assert event.collections == {"spacepoints": True, "hits": False}
        assert event.hits["particle_id"].tolist() == true["particle_id"][dropped:].tolist()
        assert event.hits["x_cm"] == pytest.approx(true["x"][dropped:] / 10, abs=1e-5)
    simulated = tracklens.open(tmp_path, collections="hits")[4]
    assert simulated.hits["x_cm"] == pytest.approx(true["x"] / 10 + 0.001, abs=1e-5)
    with pytest.raises(tracklens.Error, match="no collection clusters, only spacepoints, hits"):
        tracklens.open(tmp_path, collections="clusters")[0]


def test_acts_among_many_files(tmp_path, odd_events):
    """More files are opened than are kept, and the particles are not named like the hits."""
    trees = acts_trees(odd_events, 0)
    write_tree(tmp_path / "hits.root", "hits", trees["hits"])
    write_tree(tmp_path / "pythia8_particles.root", "particles", trees["particles_simulation"])
    for number in range(20):
        write_tree(tmp_path / f"performance_{number}.root", "summary", {"chi2": np.zeros(1)})
    reader = Finder().reader(tmp_path / "hits.root")
    assert Finder().hits_files_in(tmp_path) == ([tmp_path / "hits.root"], [])
    gc.collect()
    particles = reader.read("event000000002", [], True).tables["particles"]
    assert particles["px"].tolist() == odd_events[2][1]["px"].tolist()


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


def test_a_phase2_ntuple(tmp_path):
    """The bundled event, with the strip sensor of each macro-pixel module beside it."""
    bundled = ROOT / "resources/samples/cms-phase2/event000000502-hits.csv.gz"
    hits = read_csv(bundled)
    hits = (
        {axis: hits[axis] / 10 for axis in "xyz"}
        | {"layer": hits["layer_id"], "detId": hits["module_id"]}
        | {"subdet": np.array([0, 1, 2, 2, 5])[hits["volume_id"]]}
    )
    is_outer = hits["subdet"] == 5
    branches = {f"pix_{key}": [column[~is_outer]] for key, column in hits.items()}
    branches |= {f"ph2_{key}": [np.repeat(column[is_outer], 2)] for key, column in hits.items()}
    branches["ph2_moduleType"] = [[23, 24] * int(is_outer.sum())]
    event = tracklens.open(write_rntuples(tmp_path / "a.root", {"trackingNtuple/tree": branches}))[0]
    assert event.detector == "cms-phase2" and len(event) == len(is_outer)
    ours, expected = (tracklens.reconstruct(each).tracks for each in (event, tracklens.open(bundled)[0]))
    assert np.sum(ours["pt_gev"] > 1) == pytest.approx(np.sum(expected["pt_gev"] > 1), rel=0.1)
    assert ours["layers"].max() == expected["layers"].max()


def test_a_track_of_a_vertex_that_is_not_there(tmp_path):
    file = write_rntuples(tmp_path / "a.root", {"tree": ntuple_with_all() | {"trk_vtxIdx": [[2**40]]}})
    vertices = Finder().reader(Path(file)).tracks("run1-lumi2-event3", []).tables["vertices"]
    assert vertices["sum_pt2"].tolist() == [0]
    with pytest.raises(tracklens.Error, match="vertex"):
        tracklens.import_tracks(tracklens.open(file)[0])


def test_each_beam_spot_of_an_ntuple_is_used(tmp_path):
    first, second = ntuple(), ntuple() | {"event": np.array([4]), "bsp_x": np.array([0.03])}
    file = write_tree(tmp_path / "a.root", "tree", {key: ak.concatenate([first[key], second[key]]) for key in first})
    spots = [tracklens.reconstruct(event).conditions["beam_spot"] for event in tracklens.open(file)]
    assert spots == [{"cm": [x, -0.04, 0.5], "source": "file"} for x in (0.01, 0.03)]
    cli("table", file, "--table", "tracks", "--out", tmp_path / "tracks.csv")
    tips = pyarrow.csv.read_csv(tmp_path / "tracks.csv")["tip_cm"].to_numpy().astype(np.float32)
    assert tips.tolist() == tracklens.table(file, "tracks")["tip_cm"].tolist()


@pytest.mark.parametrize("podio_version", ["0.16", "1.2", "1.3"])
def test_edm4hep(tmp_path, odd_events, podio_version):
    ntuples = edm4hep_ntuples(odd_events)
    if podio_version != "1.3":
        names, ids = zip(*EDM4HEP_IDS.items(), strict=True)
        ntuples["podio_metadata"] = {"events___idTable": [list(ids)], "events_collectionNames": [list(names)]}
    if podio_version == "0.16":
        numbered = {"_PixelSim_particle": "PixelSim#0", "_Links_from": "Links#0", "_Links_to": "Links#1"}
        numbered |= {"_Tracks_trackerHits": "Tracks#0", "_Tracks_trackStates": "Tracks_1"}
        ntuples["events"] = {numbered.get(key, key): column for key, column in ntuples["events"].items()}
    file = write_rntuples(tmp_path / "a.root", ntuples)

    sample = tracklens.open(file)
    assert sample[0].collections == {"PixelHits": True, "StripHits": False, "PixelSim": False}
    assert (sample[0].hits["sigma_u_cm"][0], sample[0].hits["sigma_v_cm"][0]) == pytest.approx((0.002, 0.003))
    assert tracklens.conditions(sample)["used"]["field"] == {"tesla": 3, "source": "measured"}
    for events in (sample, tracklens.open(file, collections="PixelSim")):
        assert tracklens.validate(events, min_layers=4)["efficiency"] > 0.9
        theirs = tracklens.validate(events, tracks=True)
        assert theirs["efficiency"] == 1 and theirs["pt_resolution"] < 1e-5 and theirs["tip_resolution_um"] < 0.1


def test_edm4hep_that_lacks_parts(tmp_path, odd_events):
    ntuples = edm4hep_ntuples(odd_events[:2])
    unlinked = {key: column for key, column in ntuples["events"].items() if "Links" not in key}
    other = write_rntuples(tmp_path / "b.root", ntuples | {"events": unlinked})
    assert tracklens.open(other)[0].collections["PixelSim"]
    assert not tracklens.open(other, collections="PixelHits")[0].has_truth
    del ntuples["metadata"]
    unstated = Finder().reader(Path(write_rntuples(tmp_path / "c.root", ntuples)))
    strips = unstated.read("event000000000", ["StripHits"], False)
    assert "states no cellID encoding" in strips.notes[0]
    assert [strips.tables["hits"][f"sigma_{axis}_mm"].to_pylist() for axis in "uv"] == [[2, 2], [3, 3]]
    ends = [[hit | {"cellID": 0} for hit in hits] for hits in ntuples["events"]["PixelHits"]]
    with pytest.raises(tracklens.Error, match="no tracker hit has a cellID.*Delphes"):
        tracklens.open(write_rntuples(tmp_path / "d.root", {"events": {"TrackerHits": ends}}))


def test_edm4eic_links_start_at_raw_hits(tmp_path, odd_events):
    ntuples = edm4hep_ntuples(odd_events[:1])
    events, raw = ntuples["events"], 99
    events["_Links_from"] = [[link | {"collectionID": raw} for link in events["_Links_from"][0]]]
    events["_PixelHits_rawHit"] = [sorted(events["_Links_from"][0], key=lambda link: link["index"])]
    sample = tracklens.open(write_rntuples(tmp_path / "a.root", ntuples))
    assert sample[0].collections["PixelHits"] and tracklens.validate(sample, min_layers=4)["efficiency"] > 0.9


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

    write_rows(
        tmp_path / "uneven/a.parquet",
        [{"x": [1.0], "y": [1.0], "z": [], "layer": [0]}, dict.fromkeys(["x", "y", "z", "layer"], [1])],
    )
    with pytest.raises(tracklens.Error, match="the lists of row 0 differ in length: x 1, y 1, z 0"):
        tracklens.open(tmp_path / "uneven")[0]
    with pytest.raises(tracklens.Error, match="stray.root: an event refers to an object that it lacks"):
        tracklens.open(
            write_tree(tmp_path / "stray.root", "tree", ntuple() | {"sim_parentVtxIdx": ak.Array([[1, 5]])})
        )[0]

    shutil.copy(tmp_path / "cut.parquet", tmp_path / "good")
    done = cli("validate", tmp_path / "good", status=1)
    assert "In 6 events" in done.stdout and "cut.parquet: cannot be read" in done.stderr
    (tmp_path / "good/particles.parquet").write_bytes(whole[:99])
    assert (
        "particles.parquet: cannot be read" in cli("validate", tmp_path / "good/tracker_hits.parquet", status=1).stderr
    )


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
