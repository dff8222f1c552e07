"""The window and its pictures. Both come from the program `tracklens`, in a process of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from ._engine import Error
from .events import Event, PathLike, Sample
from .installation import PREFIX
from .options import Options, words_of
from .results import Result

NOT_FOR_WINDOW = ("min_pt", "min_layers", "all_layers", "max_radius", "match_fraction", "vertex_window", "min_quality")


class Picture:
    """A notebook shows it inline."""

    def __init__(self, png: bytes) -> None:
        self.png = png

    def save(self, path: PathLike) -> None:
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png


def command_for(subject: Event | Result | Sample, given: Options, folder: Path) -> list[str]:
    """What is only in memory is written to `folder`."""
    program = PREFIX / "bin/tracklens"
    if not program.exists():
        raise Error(f"this installation has no window: {program} is missing")
    event = subject.event if isinstance(subject, Result) else subject[0] if isinstance(subject, Sample) else subject
    options = subject._options if isinstance(subject, Result) else event._origin.options
    options = {key: value for key, value in options.items() if key not in NOT_FOR_WINDOW}
    inputs: list[Path] = event._origin.inputs
    if inputs:
        options["event"] = event.name
    else:
        name = event.name.replace("/", "-")
        for role, text in event._origin.texts.items():
            if text:
                (folder / f"{name}-{role}.csv").write_bytes(text)
        inputs = [folder / f"{name}-hits.csv"]
    if isinstance(subject, Result) and isinstance(subject._tracks, bytes):
        options["tracks"] = folder / "imported.csv"
        options["tracks"].write_bytes(subject._tracks)
    elif isinstance(subject, Result):
        options["tracks"] = subject._tracks
    return [str(program), *map(str, inputs), *words_of(options | dict(given))]


def picture(subject: Event | Result | Sample, view: str = "3d", size: str = "1000x700", **options: Any) -> Picture:
    """One view of an event: "3d", "rphi", "rz" or "beam". It needs no display.

    A result is drawn under its settings. The options are those of the program `tracklens`, such as colour="truth",
    theme="light" or only="vertex = 0".
    """
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "picture.png"
        command = command_for(subject, options | {"view": view, "size": size, "export": file}, Path(folder))
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise Error(done.stderr.strip() or f"the program tracklens ended with status {done.returncode}")
        return Picture(file.read_bytes())


def show(subject: Event | Result | Sample, **options: Any) -> "subprocess.Popen[bytes] | Picture":
    """Opens the window on an event, and returns its process at once. The options are those of picture().

    In a notebook it returns a picture, to be shown inline, and opens the window too if there is a display.
    """
    in_notebook = "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        if in_notebook:
            return picture(subject, **options)
        raise Error("there is no display to open the window on; tracklens.picture() needs none")
    folder = Path(tempfile.mkdtemp(prefix="tracklens-"))
    try:
        process = subprocess.Popen(command_for(subject, options, folder), stdin=subprocess.DEVNULL, process_group=0)
    except BaseException:
        shutil.rmtree(folder)
        raise

    def clean_up() -> None:
        process.wait()
        shutil.rmtree(folder)

    threading.Thread(target=clean_up).start()  # Python waits for it, so a script's window stays until it is closed
    return picture(subject, **options) if in_notebook else process
