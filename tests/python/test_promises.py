"""What release 0.1 did still works: its commands, flags, keys and columns, and its stored files with their results.

release-0.1/record.json is what that release gave: `python test_promises.py ITS-TRACKLENS-CLI` printed it.
The files of the formats that came later are held to the same.
"""

import csv
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support import CLI, ROOT, cli_json

FIXTURES = ROOT / "tests/fixtures"
RELEASE = FIXTURES / "release-0.1"
SAMPLES = ROOT / "resources/samples"
PLACES = {
    "FIXTURES": FIXTURES,
    "RELEASE": RELEASE,
    "BUSY": SAMPLES / "event000000014-hits.csv.gz",
    "QUIET": SAMPLES / "event000000301-hits.csv.gz",
}
COMMANDS = (
    "reconstruct bench simulate parameters doctor validate explain compare-backends export-cmssw import-cmssw scan tune"
)
WINDOW_FLAGS = "version screenshot export view size table filter colour theme opengl lesson presentation"
RESULTS = ("hit_ids", "quality", "charge", "pt_gev", "vertex", "z_cm", "x", "y", "z", "particle_id", "efficiency")


def with_stored(detector, preset, events="BUSY"):
    files = f"--detector RELEASE/detectors/{detector}.toml --preset RELEASE/presets/{preset}.toml"
    return f"reconstruct {events} {files} --out out"


def generated(detector):
    return (
        f"simulate --detector RELEASE/detectors/{detector}.toml --settings FIXTURES/generator-v1.toml --events 2 -o in"
    )


CMS_PRESETS = ("cms-best", "cms-high-pileup", "cms-quadruplets", "cms-run3-trigger", "cms-triplets")
CASES = {
    **{name: [with_stored("cms-phase1", name)] for name in (*CMS_PRESETS, "generic-quadruplets", "generic-triplets")},
    **{name: [generated(name), with_stored(name, name, "in")] for name in ("odd", "trackml")},
    "generator": [generated("cms-phase1")],
    "saved preset": ["reconstruct BUSY --preset FIXTURES/preset-v1.toml --min-quality loose --seeds -o out"],
    "saved detector": ["reconstruct BUSY --detector FIXTURES/detector-v1.toml -o out"],
    "options": [
        "reconstruct QUIET --preset cms-triplets --set phiCuts[3]=600 --set chi2Coeff=0.9,1.8 --mask layer:BPix4"
        " --backend cpu --threads 1 --memory 500 --units mm --field 0,0,3.7 --beam-spot 0 0 0.1 --out out"
    ],
    "validate": ["validate QUIET --json"],
    "explain": ["explain QUIET --preset cms-quadruplets --json"],
    "bench": ["bench QUIET --seconds 0.05 --json"],
    "scan": ["scan QUIET --vary z0Cut=5:15 --steps 2 --out scan.csv"],
    "search": ["tune BUSY QUIET --out search --resume --generations 3"],
    "cmssw": [
        "export-cmssw --preset RELEASE/presets/cms-run3-trigger.toml --out cuts.py",
        "import-cmssw cuts.py --out back.toml",
        "reconstruct QUIET --preset back.toml --out out",
    ],
}


def output_of(program, *words, folder=None):
    done = subprocess.run([program, *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def flags_of(program, *command):
    lists = re.findall(r"(?m)^ {1,10}(-[\w-]+(?:, *-[\w-]+)*)", output_of(program, *command, "--help"))
    return sorted({flag.strip() for flags in lists for flag in flags.split(",")})


def keys_of(value, above=""):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, above)}
    items = value.items() if isinstance(value, dict) else []
    return {key for name, item in items for key in (above + name, *keys_of(item, f"{above}{name}."))}


def digest_of(rows, columns):
    text = "\n".join(sorted(",".join(row[column] for column in columns) for row in rows))
    return f"{len(rows)} rows, {hashlib.sha256(text.encode()).hexdigest()[:12]}"


def table_in(file):
    with file.open() as stream:
        reader = csv.DictReader(stream)
        return reader.fieldnames, list(reader)


def outcome_of(program, case, folder):
    """The keys and columns of all that the commands print and write, and a digest of each table of results."""
    if case == "search":
        (folder / "search").mkdir()
        shutil.copy(FIXTURES / "search-v1.toml", folder / "search/search.toml")
    names, results = {}, {}
    for command in CASES[case]:
        words = [re.sub("|".join(PLACES), lambda name: str(PLACES[name[0]]), word) for word in command.split()]
        printed = output_of(program, *words, folder=folder)
        if "--json" in words:
            names["printed"] = sorted(keys_of(json.loads(printed)))
    for file in sorted(folder.rglob("*.json")):
        names[file.name] = sorted(keys_of(json.loads(file.read_text())))
    for file in sorted(folder.rglob("*.csv")):
        columns, rows = table_in(file)
        names[file.name.rpartition("-")[2]] = columns
        if file.name != "detectors.csv":
            results[file.name] = digest_of(rows, [column for column in RESULTS if column in columns])
    return names, results


def tracks_of_session(program, file, folder):
    """By the command line, under the session's cuts."""
    session = json.loads(file.read_text())
    cuts = session["cuts"]
    words = [f"--set={key}={json.dumps(value)}" for key, value in cuts["parameters"].items()]
    words += ["--preset", "cms-triplets"]  # the defaults, for keys that came after the session
    words += [f"--mask={mask}" for mask in cuts.get("masks", [])]
    words += ["--field", ",".join(map(str, cuts["field"])), "--beam-spot", *map(str, cuts["beamSpot"])]
    output_of(program, "reconstruct", SAMPLES / f"{session['event']}-hits.csv.gz", "--out", folder, *words)
    return digest_of(table_in(folder / f"{session['event']}-tracks.csv")[1], ["hit_ids"])


def record_of(program, work):
    record = {"flags": {command: " ".join(flags_of(program, command)) for command in COMMANDS.split()}}
    record["parameters"] = " ".join(parameters_of(program))
    names = record["names"] = {}
    for case in CASES:
        (work / case).mkdir()
        own, record[case] = outcome_of(program, case, work / case)
        names |= {f"{case}'s" if key == "printed" else key: " ".join(value) for key, value in own.items()}
    for version in (1, 2):
        record[f"session-v{version}"] = tracks_of_session(program, FIXTURES / f"session-v{version}.tracklens", work)
    return record


def parameters_of(program):
    rows = re.findall(r"(?m)^\| (`.*?) \|", output_of(program, "parameters"))
    return [key for row in rows for key in re.findall("`(.*?)`", row)]


@pytest.fixture(scope="module")
def record():
    return json.loads((RELEASE / "record.json").read_text())


@pytest.fixture(scope="module")
def window():
    if not CLI.with_name("tracklens").exists():
        pytest.skip("the window is not built")
    return CLI.with_name("tracklens")


def test_flags_and_parameters(record):
    for command, flags in record["flags"].items():
        assert set(flags.split()) - set(flags_of(CLI, command)) == set(), command
    assert set(record["parameters"].split()) - set(parameters_of(CLI)) == set()


def test_flags_of_the_window(window):
    assert {f"--{flag}" for flag in WINDOW_FLAGS.split()} - set(flags_of(window)) == set()


@pytest.mark.parametrize("case", CASES)
def test_results_keys_and_columns(record, case, tmp_path):
    names, results = outcome_of(CLI, case, tmp_path)
    assert {name: results.get(name) for name in record[case]} == record[case]
    for key, found in names.items():
        assert set(record["names"].get(f"{case}'s" if key == "printed" else key, "").split()) - set(found) == set()


@pytest.mark.parametrize("session", ["session-v1", "session-v2"])
def test_sessions_give_their_tracks(record, window, session, tmp_path):
    words = ["--filter", "quality = highPurity", "--export", tmp_path / "tracks.csv"]
    output_of(window, FIXTURES / f"{session}.tracklens", *words)
    assert digest_of(table_in(tmp_path / "tracks.csv")[1], ["hit_ids"]) == record[session]


def test_a_learned_preset_keeps_its_meaning():
    """Its weights hold only for as long as the score's features mean the same."""
    figures = cli_json("validate", PLACES["BUSY"], "--preset", FIXTURES / "preset-v1-learned.toml")
    assert figures["efficiency"] > 0.96 and figures["fake_rate"] < 0.03


def test_run_json_keeps_its_keys(tmp_path):
    output_of(CLI, "reconstruct", FIXTURES / "cases/odd-in-3-tesla", "--mask", "hit:1", "--out", tmp_path)
    stored, now = (json.loads(file.read_text()) for file in (FIXTURES / "run-0.2.json", tmp_path / "run.json"))
    assert keys_of(stored) - keys_of(now) == set()
    assert output_of(CLI, "--version") == f"TrackLens {now['version']}\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(record_of(Path(sys.argv[1]).absolute(), Path(scratch)), indent=1))
