"""What every importer gives: the events of a file, each as tables with the columns of docs/file-formats.md."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

Column = NDArray[Any]
Table = dict[str, Any]  # arrays of NumPy or of Arrow


class ConversionError(Exception):
    """A failure whose message is written for the user."""


@contextmanager
def reading(name: object, kind: str) -> Iterator[None]:
    """The libraries and their decompressors report a damaged file by many kinds of exception."""
    try:
        yield
    except ConversionError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].partition(" b'")[0][:200] or type(error).__name__
        if isinstance(error, IndexError) and kind == "events":
            raise ConversionError(f"{name}: an event refers to an object that it lacks: {cause}") from error
        raise ConversionError(f"{name}: cannot be read as {kind}: {cause}") from error


@dataclass
class Listed:
    """An event, before it is read."""

    size: int = 1  # its hits, where counting them costs nothing
    beam_spot: Sequence[float] | None = None  # cm


@dataclass
class Event:
    tables: dict[str, Table]  # by role: hits, truth, particles; or tracks, vertices
    notes: list[str] = field(default_factory=list)


class Reader(ABC):
    """The events of one hits file and its companions. `wanted` are the collections that the user has named."""

    files: list[Path]  # the hits come first
    events: dict[str, Listed]  # by name
    has_particles: bool = False

    @abstractmethod
    def collections(self, wanted: Sequence[str]) -> dict[str, bool]:
        """The hit collections that there are, and whether each is read."""

    @abstractmethod
    def read(self, name: str, wanted: Sequence[str], with_truth: bool) -> Event: ...

    def tracks_name(self, wanted: Sequence[str]) -> str:
        """Of the tracks that came with the hits; empty if none did."""
        return ""

    def tracks(self, name: str, wanted: Sequence[str]) -> Event:
        raise NotImplementedError

    def choose(self, offered: Sequence[str], usual: Sequence[str], wanted: Sequence[str]) -> dict[str, bool]:
        if unknown := [name for name in wanted if name not in offered]:
            raise ConversionError(f"{self.files[0]}: there is no collection {unknown[0]}, only {', '.join(offered)}")
        return {name: name in (wanted or usual) for name in offered}


def named_apart(names: Sequence[str]) -> list[str]:
    """Merged files repeat their event numbers. The entry then tells them apart."""
    return list(names) if len(set(names)) == len(names) else [f"{name}-entry{i}" for i, name in enumerate(names)]


def blank_unless(valid: Column, values: Column) -> Any:
    """Empty fields take the place of the other values, and of any that is not finite."""
    return pa.array(values, mask=~(valid & np.isfinite(values)))


def id_lists(ids: Column, counts: Column) -> Any:
    """The column hit_ids, from the ids of all tracks in a row. Those below 0 are left out."""
    parts = np.split(ids, np.cumsum(counts))[:-1]
    return pa.array([" ".join(map(str, part[part >= 0].tolist())) for part in parts], pa.string())


def errors_of(x: Column, y: Column, covariance: Sequence[Column]) -> tuple[Column, Column]:
    """σu and σv from the two long axes of xx, xy, yy, yz, zz and zx: the one nearer to φ is u."""
    xx, xy, yy, yz, zz, zx = (part.astype(float) for part in covariance)
    variances, axes = np.linalg.eigh(np.nan_to_num([[xx, xy, zx], [xy, yy, yz], [zx, yz, zz]]).transpose(2, 0, 1))
    along_phi = np.abs(axes[:, 1, 1:] * x[:, None] - axes[:, 0, 1:] * y[:, None])
    smaller, larger = np.sqrt(np.maximum(variances[:, 1:], 0)).astype(np.float32).T
    u_is_smaller = along_phi[:, 0] >= along_phi[:, 1]
    return np.where(u_is_smaller, smaller, larger), np.where(u_is_smaller, larger, smaller)


def csv_of(table: Table, origin: str) -> bytes:
    """Numbers have the digits that read back exactly."""
    if len({len(column) for column in table.values()}) > 1:
        raise ConversionError(f"{origin}: the columns differ in length")
    text = pa.BufferOutputStream()
    is_plain = not any(mark in title for title in table for mark in ',"\r\n')
    options = pyarrow.csv.WriteOptions(quoting_header="none" if is_plain else "needed")
    pyarrow.csv.write_csv(pa.table(table), text, options)
    return bytes(text.getvalue())
