"""The conditions.toml of a folder of converted events."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from .tables import writing

LEAST_SHIFT_CM = 0.003  # across the beam


def state_beam_spot(folder: Path, by_event: Mapping[str, Sequence[float]]) -> list[str]:
    """Writes the first event's beam spot, unless the folder states other conditions. Returns notes for the user."""
    first = next(iter(by_event.values()))
    numbers = [f"{value:.5f}" for value in first]
    text = f"version = 1\nbeam_spot_cm = [{', '.join(numbers)}]\n"
    option = f"--beam-spot {' '.join(numbers)}"
    path = folder / "conditions.toml"
    if path.exists() and path.read_bytes() != text.encode():
        notes = [f"{path} is kept as it was. These events were taken with {option}"]
    else:
        with writing(path) as file:
            file.write(text)
        notes = [f"The beam spot is in {path}, which stands for {option}"]
    shifts = {name: math.dist(spot[:2], first[:2]) for name, spot in by_event.items()}
    if moved := [name for name, shift in shifts.items() if shift > LEAST_SHIFT_CM]:
        notes.append(
            f"In {len(moved)} of the events, first in {moved[0]}, the beam lies up to "
            f"{1e4 * max(shifts.values()):.0f} um from there. A folder has one beam spot: give them their own"
        )
    return notes
