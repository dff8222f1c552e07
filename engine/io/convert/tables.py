"""Reading trees and writing CSV."""

import csv
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import uproot
from numpy.typing import NDArray

Column = NDArray[Any]
Table = dict[str, Column]


class ConversionError(Exception):
    """A failure whose message is written for the user."""


@dataclass
class Event:
    name: str
    tables: dict[str, Table] = field(default_factory=dict)  # by role: hits, truth, particles
    beam_spot: list[float] | None = None  # cm


@contextmanager
def reading(name: str) -> Iterator[None]:
    """uproot and its decompressors report a damaged file by many kinds of exception."""
    try:
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ConversionError(f"{name}: cannot be read as ROOT: {cause}") from error


class Tree:
    def __init__(self, tree: Any, name: str) -> None:
        self.name = name
        self.entries: int = tree.num_entries
        self._tree = tree
        self._branches = set(tree.keys())

    def has(self, *branches: str) -> bool:
        return self._branches.issuperset(branches)

    def read(self, branches: Sequence[str], start: int = 0, stop: int | None = None) -> dict[str, Any]:
        """An Awkward array of the entries for each branch."""
        if missing := [branch for branch in branches if not self.has(branch)]:
            raise ConversionError(f"{self.name}: there is no branch {', '.join(missing)}")
        with reading(self.name):
            return {branch: self._tree[branch].array(entry_start=start, entry_stop=stop) for branch in branches}

    def entry(self, branches: Sequence[str], number: int) -> Table:
        return {name: np.asarray(values[0]) for name, values in self.read(branches, number, number + 1).items()}


@contextmanager
def open_trees(path: Path) -> Iterator[list[Tree]]:
    with path.open("rb") as stream:  # uproot would take a name for a URL, and a colon in it for an object's path
        with reading(str(path)):
            file = uproot.open(stream)
            names = dict.fromkeys(file.keys(filter_classname="TTree", cycle=False))
            trees = [Tree(file[name], f"{path}:{name}") for name in names]
        yield trees


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".convert-{os.getpid()}.tmp")
    try:
        with draft.open("w", newline="", encoding="ascii") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_event(folder: Path, event: Event) -> None:
    """The hits come last, so that no event is seen without its truth."""
    for role in sorted(event.tables, key=lambda role: role == "hits"):
        table = event.tables[role]
        if len({len(column) for column in table.values()}) != 1:
            raise ConversionError(f"{event.name}: the branches of the {role} differ in length")
        with writing(folder / f"{event.name}-{role}.csv") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(table)
            writer.writerows(zip(*(column.astype(str) for column in table.values()), strict=True))
