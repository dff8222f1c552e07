"""Answers the requests of engine/io/event/ImporterProcess.cpp, on the socket that is its standard input.

| Request | Answer, after "ok" |
|---|---|
| list PATH RENAMING... | For each event: its file, its name, its size and its conditions |
| read FILE NAME hits or truth,RENAMINGS COLLECTION... | Pairs of what it is and its text: tables, notes, collections |
| tracks FILE NAME PATH COLLECTION... | The same |
| versions | Those of the libraries |
"""

import os
import select
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from .conditions import conditions_text
from .files import Finder, Listing, listing_of, stamp
from .tables import ConversionError, Event, Reader, csv_of, reading

Answer = Iterator[str | bytes]


@lru_cache(maxsize=2)
def kept_reader(path: Path, renamings: tuple[str, ...], _siblings: Listing) -> tuple[Reader, list[object]]:
    reader = Finder(renamings).reader(path)
    return reader, [stamp(file) for file in reader.files]


def reader_of(path: Path, renamings: Sequence[str]) -> Reader:
    """It is kept for as long as no file changes, comes or goes."""
    arguments = (path, tuple(filter(None, ",".join(renamings).split(","))), listing_of(path.parent))
    reader, stamps = kept_reader(*arguments)
    if stamps == [stamp(file) if file.exists() else None for file in reader.files]:
        return reader
    kept_reader.cache_clear()
    return kept_reader(*arguments)[0]


def reader_with(path: Path, name: str, renamings: Sequence[str]) -> Reader:
    reader = reader_of(path, renamings)
    if name not in reader.events:
        raise ConversionError(f"{path}: there is no event {name} any more; open the file again")
    return reader


def list_events(path: Path, *renamings: str) -> Answer:
    folder = path if path.is_dir() else path.parent
    good, bad = Finder(renamings).hits_files_in(path) if path.is_dir() else ([path], [])
    listed = 0
    for file in good:
        try:
            reader = reader_of(file, renamings)
            if not reader.events:
                raise ConversionError(f"{file}: there is no event in this file")
        except ConversionError:
            if listed == 0 and file == good[-1]:
                raise
            bad.append(file)
            continue
        place = os.path.relpath(reader.files[0], folder)
        for name, event in reader.events.items():
            yield from (place, name, str(event.size), conditions_text(event.beam_spot, reader.has_particles))
        listed += 1
    for file in bad:  # each stands for one event, which fails in its turn
        yield from (os.path.relpath(file, folder), file.stem, "0", conditions_text(None, False))


def pairs_of(event: Event, origin: str) -> Answer:
    for role, table in event.tables.items():
        yield from (role, csv_of(table, f"{origin}, {role}"))
    for note in event.notes:
        yield from ("note", note)


def read_event(path: Path, name: str, options: str, *wanted: str) -> Answer:
    extent, _, renamings = options.partition(",")
    reader = reader_with(path, name, [renamings])
    yield from pairs_of(reader.read(name, wanted, extent == "truth"), f"{path}, {name}")
    if len(reader.files) > 1:
        others = ", ".join(os.path.relpath(file, path.parent) for file in reader.files[1:])
        yield from ("note", f"{path.name} is read together with {others}")
    if len(collections := reader.collections(wanted)) > 1:
        for collection, is_used in collections.items():
            yield from ("used" if is_used else "unused", collection)
    if tracks := reader.tracks_name(wanted):
        yield from ("tracks", tracks)
        yield from ("note", f"The tracks of {tracks} came along: they are the window's baseline, or --tracks INPUT")


def read_tracks(path: Path, name: str, place: str, *wanted: str) -> Answer:
    from .colliderml import ParquetReader

    reader, other = reader_with(path, name, []), Path(place)
    file = None if other.is_dir() or any(map(other.samefile, reader.files)) else Finder().open(other)
    if file and isinstance(reader, ParquetReader) and "tracks" in file.parts:
        yield from ("name", other.stem)
        yield from pairs_of(reader.tracks_in(file.table, name), place)
    elif file:
        raise ConversionError(f"{other}: it has no tracks for the hits of {path}")
    elif tracks := reader.tracks_name(wanted):
        yield from ("name", tracks)
        yield from pairs_of(reader.tracks(name, wanted), f"{path}, {name}")
    else:
        raise ConversionError(f"{path}: no tracks that list their hits came with these events")


HANDLERS: dict[str, Callable[..., Answer]] = {"list": list_events, "read": read_event, "tracks": read_tracks}


def answer(verb: str, *arguments: str) -> list[str | bytes]:
    try:
        if verb == "versions":
            return ["ok", f"uproot {version('uproot')}, Arrow {version('pyarrow')}"]
        with reading(arguments[0], "events"):
            return ["ok", *HANDLERS[verb](Path(arguments[0]), *arguments[1:])]
    except ConversionError as error:
        return ["error", str(error)]


def receive(stream: BinaryIO) -> list[str]:
    return [os.fsdecode(stream.read(int(stream.readline()))) for _ in range(int(stream.readline() or 0))]


def end_with_the_program() -> None:
    """Also in the middle of a long read, if the program is killed."""
    socket = select.poll()
    socket.register(0, select.POLLRDHUP)
    socket.poll()
    os._exit(0)


def serve() -> int:
    threading.Thread(target=end_with_the_program, daemon=True).start()
    with open(0, "rb", closefd=False) as requests, open(0, "wb", closefd=False) as answers:
        while request := receive(requests):
            parts = [os.fsencode(part) for part in answer(*request)]
            answers.write(b"%d\n" % len(parts))
            for part in parts:
                answers.write(b"%d\n" % len(part))
                answers.write(part)
            answers.flush()
    return 0
