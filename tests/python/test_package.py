"""The package against the command line."""

import gc
import io
import os
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tracklens
from support import ROOT, cli, cli_json, read_csv, simulate

BUSY = ROOT / "resources/samples/event000000014-hits.csv.gz"
QUIET = ROOT / "resources/samples/event000000301-hits.csv.gz"
CASES = ROOT / "tests/fixtures/cases"


@pytest.fixture(scope="module")
def busy():
    return tracklens.open(BUSY)[0]


def assert_same(table, file):
    expected = read_csv(file)
    assert len(next(iter(expected.values()))) > 0
    for key, column in expected.items():
        assert np.array_equal(table[key], column.astype(table[key].dtype if column.dtype != object else str)), key


@pytest.mark.parametrize("backend", ["cpu", "cuda"])
def test_tracks_are_those_of_the_command_line(tmp_path, busy, backend):
    if backend == "cuda" and tracklens.reconstruct(busy).backend != "cuda":
        with pytest.raises(tracklens.Error, match="cannot use the CUDA back end"):
            tracklens.reconstruct(busy, backend="cuda")
        pytest.skip("there is no GPU")
    words = "--preset cms-best --set ptCut=0.7 --set phiCuts[3]=500 --min-quality loose --beam-spot -0.001 0 1e-05"
    cli("reconstruct", BUSY, "--out", tmp_path, *words.split())
    options = {"min_quality": "loose", "beam_spot": np.array([-0.001, 0, 1e-5]), "backend": backend}
    result = tracklens.reconstruct(busy, preset="cms-best", set={"ptCut": 0.7, "phiCuts[3]": np.int64(500)}, **options)
    assert result.backend == backend and result.parameters["ptCut"] == 0.7
    assert_same(result.tracks, tmp_path / "event000000014-tracks.csv")
    assert_same(result.vertices, tmp_path / "event000000014-vertices.csv")


def test_events_from_arrays():
    hits = read_csv(QUIET) | read_csv(str(QUIET).replace("hits", "truth"))
    del hits["size_u"]
    particles = read_csv(str(QUIET).replace("hits", "particles"))
    event = tracklens.Event.from_arrays(**hits, particles=particles)
    assert event.detector == "cms-phase1" and tracklens.validate(event) == cli_json("validate", QUIET)
    bare = {"volume": hits["volume_id"], "layer": hits["layer_id"].astype(">i2")}
    in_cm = tracklens.Event.from_arrays(**{axis: list(hits[axis] / 10) for axis in "xyz"}, **bare, units="cm")
    assert not in_cm.has_truth and in_cm.hits["z_cm"] == pytest.approx(event.hits["z_cm"])


def test_bad_input_raises(busy, tmp_path):
    line = {"x": [30.0, 70], "y": [0.0, 0], "z": [0.0, 0], "layer": [0, 1]}
    calls = {
        "absent": lambda: tracklens.open(tmp_path / "absent"),
        "ptCut": lambda: tracklens.reconstruct(busy, set={"ptCutt": 1}),
        "no-such": lambda: tracklens.reconstruct(busy, preset="no-such"),
        "--bakend": lambda: tracklens.reconstruct(busy, bakend="cpu"),
        "Tighten": lambda: tracklens.reconstruct(busy, set={"maxNumberOfDoublets": 10}),
        "no table 'cells'": lambda: tracklens.reconstruct(busy).table("cells"),
        r"one length.*x \(1,\)": lambda: tracklens.Event.from_arrays(**line | {"x": [1.0]}),
        "hit arrays, line 3: y": lambda: tracklens.Event.from_arrays(**line | {"y": [0, np.nan]}),
        "inch": lambda: tracklens.Event.from_arrays(**line, units="inch"),
        "truth": lambda: tracklens.validate(CASES / "beam-off-centre"),
        "no particle has the id 5": lambda: tracklens.explain(busy, 5),
        "no tracks came": lambda: tracklens.import_tracks(busy),
    }
    for cause, call in calls.items():
        with pytest.raises(tracklens.Error, match=cause):
            call()
    with pytest.raises(TypeError, match="give it to open"):
        tracklens.reconstruct(busy, detector="odd")
    with pytest.raises(TypeError, match="one Event"):
        tracklens.reconstruct(tracklens.samples())


def test_a_sample_is_a_sequence():
    sample = tracklens.open(QUIET, [BUSY])
    assert [event.name for event in sample] == sample.names == ["event000000301", "event000000014"]
    assert sample[-1].name == sample["event000000014"].name == sample[1:][0].name
    with pytest.raises(IndexError):
        sample[2]


def test_only_affected_stages_run_again(busy):
    tracklens.reconstruct(busy, "cms-triplets")
    again = tracklens.reconstruct(busy, "cms-triplets", {"chi2Scale": 4})
    assert [name for name, stage in again.stages.items() if not stage["cached"]] == ["Quality", "Vertices"]
    fresh = tracklens.reconstruct(busy, "cms-triplets", {"chi2Scale": 4}, cache=False)
    assert not any(stage["cached"] for stage in fresh.stages.values())
    assert fresh.tracks["hit_ids"].tolist() == again.tracks["hit_ids"].tolist()


def test_an_edited_preset_is_read_again(tmp_path, busy):
    for value in (0.75, 1.125):
        (tmp_path / "mine.toml").write_text(f"version = 1\nptCut = {value}\n")
        assert tracklens.reconstruct(busy, tmp_path / "mine.toml").parameters["ptCut"] == value


def test_arrays_outlive_their_result():
    result = tracklens.reconstruct(tracklens.open(QUIET)[0])
    tracks = result.tracks
    copies = {key: column.tobytes() for key, column in tracks.items()}
    del result
    gc.collect()
    assert len(tracklens.reconstruct(tracklens.open(BUSY)[0]).tracks["pt_gev"]) > len(tracks["pt_gev"]) > 0
    assert {key: column.tobytes() for key, column in tracks.items()} == copies


def test_threads_agree(busy):
    def count(cut):
        return len(tracklens.reconstruct(busy, set={"ptCut": cut}, threads=1).tracks["track"])

    cuts = [0.5, 0.8, 1.2, 2] * 3
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(count, cuts))
    assert counts == [count(cut) for cut in cuts] and len(set(counts)) == 4


@pytest.mark.filterwarnings("error")
def test_ctrl_c(busy):
    """The scan would take hours. The timer's thread can send its signal only if the GIL is free."""
    timer = threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT))
    tracklens.reconstruct(busy)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        tracklens.scan([busy] * 8, {"z0Cut": (10, 20), "ptCut": (0.3, 1)}, steps=200)
    assert len(tracklens.reconstruct(busy).tracks["track"]) > 100


def test_figures_tables_and_explanations(busy):
    figures = tracklens.validate([busy], preset="cms-quadruplets", min_pt=2)
    assert figures == cli_json("validate", BUSY, "--preset", "cms-quadruplets", "--min-pt", 2)
    assert tracklens.validate(busy, by_tracks=True) == cli_json("validate", BUSY, "--by-tracks")
    assert 0 < figures.errors["efficiency"] < 0.1
    result = tracklens.reconstruct(busy, "cms-quadruplets", min_pt=2)
    assert tracklens.validate(result) == figures and result.particles["found"].mean() == figures["efficiency"]

    text = cli(
        "table", BUSY, "--preset", "cms-quadruplets", "--min-pt", 2, "--table", "particles", "--filter", "found = no"
    )
    lost, expected = result.table("particles", "found = no"), read_csv(io.BytesIO(text.stdout.encode()))
    for key in ("particle_id", "stage", "cause"):
        assert lost[key].tolist() == expected[key].tolist() != []

    particle = lost["particle_id"][lost["cause"] == "minHitsPerNtuplet"][0]
    (account,) = tracklens.explain(result, particle)
    (printed,) = cli_json("explain", BUSY, "--preset", "cms-quadruplets", "--min-pt", 2, "--particle", particle)
    assert account == printed | {"particle_id": particle} and account["recover_confirmed"]
    assert particle in tracklens.reconstruct(busy, "cms-quadruplets", account["recover"]).tracks["particle_id"]
    assert [a["recover"] for a in tracklens.explain(result, recovery=False)] == [None] * len(result.particles["found"])


def test_conditions_and_findings():
    assert tracklens.conditions(CASES / "beam-off-centre") == cli_json("conditions", CASES / "beam-off-centre")
    sample = tracklens.open(CASES / "odd-in-3-tesla")
    with pytest.warns(tracklens.FindingWarning, match="--field 3") as caught:
        tracklens.reconstruct(sample[0])
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert tracklens.validate(CASES / "odd-in-3-tesla", field=3)["pt_resolution"] < 0.05


def test_scan():
    points = tracklens.scan(QUIET, {"ptCut": (0.5, 2.5, "linear")}, steps=3)
    assert points["ptCut"].tolist() == [0.5, 1.5, 2.5]
    direct = [tracklens.validate(QUIET, set={"ptCut": cut})["efficiency"] for cut in points["ptCut"]]
    assert points["efficiency"] == pytest.approx(direct, abs=1e-4) and direct[0] > direct[2]


def test_anyones_tracks(tmp_path, busy):
    ours = tracklens.reconstruct(busy)
    expected = tracklens.validate(ours)
    lists = [[int(hit) for hit in text.split()] for text in ours.tracks["hit_ids"]]
    cli("reconstruct", BUSY, "--out", tmp_path)
    for tracks in (lists, ours.tracks, tmp_path, lambda event: {"hit_ids": lists}):
        figures = tracklens.validate(busy, tracks=tracks)
        assert (figures["efficiency"], figures["fake_rate"]) == (expected["efficiency"], expected["fake_rate"])
    truth = {"hit_id": busy.hits["hit_id"], "track_id": busy.hits["particle_id"]}
    assert tracklens.validate(tracklens.import_tracks(busy, truth))["efficiency"] == 1


def test_vertices_of_anyones_tracks():
    true = np.repeat([-3.0, 0.5, 0.7, 6.0], [20, 40, 30, 10])
    z = np.append(true + np.random.default_rng(1).normal(0, 0.01, len(true)), 11)
    vertices = tracklens.find_vertices(z_cm=z, sigma_z_cm=0.01, pt_gev=np.where(z > 5, 10, 0.3).tolist())
    assert vertices["z_cm"] == pytest.approx([6, 0.5, 0.7, -3], abs=0.01)
    assert vertices.of_track.tolist() == [3] * 20 + [1] * 40 + [2] * 30 + [0] * 10 + [-1]
    assert len(tracklens.find_vertices(z, 0.01, np.where(z > 5, 10, 0.3), set={"vertex.PtMin": 1})["z_cm"]) == 1
    assert len(tracklens.find_vertices([], [], [])["z_cm"]) == 0
    with pytest.raises(tracklens.Error, match="track 1"):
        tracklens.find_vertices([0, np.nan], [0.01, 0.01], [1, 1])
    with pytest.raises(tracklens.Error, match="one length"):
        tracklens.find_vertices([0, 1], [0.01], [1, 1])


def test_train(tmp_path):
    simulate(tmp_path / "events", "--events", 4, "--pileup", 20)
    options = {"preset": "cms-triplets", "seed": 3, "hold_out": 0.3}
    report = tracklens.train(tmp_path / "events", tmp_path / "ours.toml", **options)
    words = ["--preset", "cms-triplets", "--seed", 3, "--hold-out", 0.3]
    done = cli("train", tmp_path / "events", "--out", tmp_path / "theirs.toml", *words)
    assert (tmp_path / "ours.toml").read_text() == (tmp_path / "theirs.toml").read_text()
    assert report.splitlines()[0] in done.stdout
