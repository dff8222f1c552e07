"""The window and its pictures from Python, and the example notebook."""

import io
import sys

import matplotlib.image
import nbclient
import nbformat
import numpy as np
import pytest
import tracklens
from layouts import write_colliderml
from support import ROOT, read_csv


def test_the_window_shows_the_result(tmp_path, odd_events):
    hits = {key: odd_events[0][0][key] for key in ("x", "y", "z", "volume_id", "layer_id")}
    for event in (tracklens.open(write_colliderml(tmp_path, odd_events))[3], tracklens.Event.from_arrays(**hits)):
        result = tracklens.reconstruct(event, set={"ptCut": 2}, field=3, min_pt=2)
        assert tracklens.show(result, export=tmp_path / "shown.csv").wait() == 0
        shown = read_csv(tmp_path / "shown.csv")
        assert sorted(shown["pt_gev"].astype(np.float32)) == sorted(result.tracks["pt_gev"]) != []


def test_without_a_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    event = tracklens.samples()[1]
    with pytest.raises(tracklens.Error, match="no display"):
        tracklens.show(event)
    pixels = matplotlib.image.imread(io.BytesIO(tracklens.picture(event, "rphi", "400x300")._repr_png_()))
    assert pixels.shape[:2] == (300, 400) and len(np.unique(pixels)) > 50
    with pytest.raises(tracklens.Error, match="--colour"):
        tracklens.picture(event, colour="mauve")


def test_the_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin:/usr/bin:/bin")
    monkeypatch.delenv("DISPLAY", raising=False)  # or show() would leave a window open
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    notebook = nbformat.read(ROOT / "examples/notebook/lost-particle.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    printed = "".join(output.get("text", "") for output in outputs)
    assert "The field is 3 T" in printed and "Found now: True" in printed
