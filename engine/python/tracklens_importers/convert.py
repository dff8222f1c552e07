"""The command `convert`, which writes imported events as CSV files."""

import argparse
import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from .conditions import beam_spot_numbers, conditions_text
from .files import Finder
from .tables import ConversionError, Reader, csv_of, reading

LEAST_SHIFT_CM = 0.003  # across the beam


def write(path: Path, text: bytes) -> None:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".convert-{os.getpid()}.tmp")
    try:
        draft.write_bytes(text)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def state_conditions(folder: Path, beam_spots: Mapping[str, Sequence[float]], has_particles: bool) -> list[str]:
    """Writes those of the first event, unless the folder states others. Returns notes for the user."""
    first = next(iter(beam_spots.values()), None)
    text = conditions_text(first, has_particles).encode()
    path = folder / "conditions.toml"
    is_kept = path.exists() and path.read_bytes() != text
    if not is_kept and (first or has_particles):
        write(path, text)
    if not first:
        return []
    option = f"--beam-spot {' '.join(beam_spot_numbers(first))}"
    if is_kept:
        notes = [f"{path} is kept as it was. These events were taken with {option}"]
    else:
        notes = [f"The beam spot is in {path}, which stands for {option}"]
    shifts = {name: math.dist(spot[:2], first[:2]) for name, spot in beam_spots.items()}
    if moved := [name for name, shift in shifts.items() if shift > LEAST_SHIFT_CM]:
        notes.append(
            f"In {len(moved)} of the events, first in {moved[0]}, the beam lies up to "
            f"{1e4 * max(shifts.values()):.0f} um from there. A folder has one beam spot: give them their own"
        )
    return notes


def events_of(inputs: Sequence[Path], wanted: Sequence[str]) -> Iterator[tuple[Reader, str]]:
    finder = Finder(named=[] if "spacepoints" in wanted else [path for path in inputs if not path.is_dir()])
    seen = set()
    for given in inputs:
        good, bad = finder.hits_files_in(given) if given.is_dir() else ([given], [])
        for path in bad + good:
            if (reader := finder.reader(path)).files[0].resolve() not in seen:
                seen.add(reader.files[0].resolve())
                yield from ((reader, name) for name in reader.events)


def convert(inputs: Sequence[Path], out: Path, limit: int | None, wanted: Sequence[str]) -> int:
    written: set[str] = set()
    beam_spots: dict[str, Sequence[float]] = {}
    notes: list[str] = []
    has_particles = False
    for reader, name in islice(events_of(inputs, wanted), limit):
        if name in written:
            raise ConversionError(f"two events are both {name}; convert their files into separate folders")
        with reading(reader.files[0], "events"):
            event = reader.read(name, wanted, True)
            tables = (reader.tracks(name, wanted).tables if reader.tracks_name(wanted) else {}) | event.tables
            texts = {role: csv_of(table, f"{reader.files[0]}, {name}, {role}") for role, table in tables.items()}
        for role in sorted(texts, key=lambda role: role == "hits"):  # so that no event is seen without its truth
            write(out / f"{name}-{role}.csv", texts[role])
        written.add(name)
        if len(collections := reader.collections(wanted)) > 1:
            event.notes.append(f"The hits are those of {', '.join(filter(collections.get, collections))}")
        notes += [note for note in event.notes if note not in notes]
        has_particles |= reader.has_particles
        if beam_spot := reader.events[name].beam_spot:
            beam_spots[name] = beam_spot
    for note in notes + state_conditions(out, beam_spots, has_particles):
        print(note)
    return len(written)


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="tracklens-cli convert",
        description="Writes the events of ROOT and Parquet files as CSV.\nThe other commands also read them directly.",
        epilog="Examples:\n  tracklens-cli convert hits.root particles.root --out events/\n"
        "  tracklens-cli convert colliderml/ --events 10 --out events/",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT")
    parser.add_argument("-o", "--out", required=True, type=Path, metavar="DIR", help="the folder for the events")
    parser.add_argument("--events", type=int, metavar="N", help="convert only the first N")
    parser.add_argument("--collections", default="", metavar="NAME,...", help="the hit collections to read")
    options = parser.parse_args(arguments)
    if options.events is not None and options.events < 1:
        parser.error("--events must be at least 1")
    try:
        count = convert(options.inputs, options.out, options.events, [*filter(None, options.collections.split(","))])
    except (ConversionError, OSError) as error:
        print(f"convert: error: {error}", file=sys.stderr)
        return 1
    print(f"{count} {'event' if count == 1 else 'events'} written to {options.out}")
    return 0
