"""The trees of ACTS, in mm and GeV: simulated hits and space points (an entry each), and particles (one per event)."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from .spans import Span, spans_of
from .tables import Column, ConversionError, Event, Listed, Reader, Table
from .trees import Tree

HIT_BRANCHES = ["event_id", "geometry_id", "tx", "ty", "tz"]
POINT_BRANCHES = ["event_id", "x", "y", "z", "var_r"]
PARTICLE_BRANCHES = ["event_id", "particle_type", "vx", "vy", "vz", "px", "py", "pz", "q"]
BARCODE_BITS = {"vertex_primary": 12, "vertex_secondary": 12, "particle": 16, "generation": 8, "sub_particle": 16}
BARCODE_COLUMNS = [f"particle_id_{part}" for part in ("pv", "sv", "part", "gen", "subpart")]


class EventTree:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @cached_property
    def spans(self) -> dict[int, Span]:
        return {key[0]: span for key, span in spans_of([chunk] for chunk in self.tree.chunks("event_id")).items()}

    def read(self, branches: Sequence[str], event: int) -> Table:
        span = self.spans.get(event, Span(0, 0))
        table = {branch: self.tree.values(branch, span.start, span.stop) for branch in branches}
        if "barcode" in table and span.stop > span.start:
            table["barcode"] = table["barcode"].reshape(span.stop - span.start, -1)
        if not span.is_mixed():
            return table
        own = self.tree.values("event_id", span.start, span.stop) == event
        return {branch: column[own] for branch, column in table.items()}

    def particle_ids(self, event: int) -> Table:
        """One column if every barcode fits 64 bits, else the five of ACTS's CSV files."""
        layouts = (["particle_id"], ["barcode"], [f"barcode_{part}" for part in BARCODE_BITS], list(BARCODE_BITS))
        branches = next((layout for layout in layouts if self.tree.has(*layout)), None)
        if not branches:
            raise ConversionError(f"{self.tree.name}: there is no branch particle_id, nor any of a barcode")
        columns = list(self.read(branches, event).values())
        if len(columns) == 1 and columns[0].ndim == 1:
            return {"particle_id": columns[0]}
        parts = list(columns[0].T) if len(columns) == 1 else columns
        if len(parts) != len(BARCODE_BITS):
            raise ConversionError(f"{self.tree.name}: a barcode has {len(parts)} parts, not {len(BARCODE_BITS)}")
        ids = np.zeros(len(parts[0]), np.uint64)
        for part, bits in zip(parts, BARCODE_BITS.values(), strict=True):
            if part.max(initial=0) >= 1 << bits:
                return dict(zip(BARCODE_COLUMNS, parts, strict=True))
            ids = ids << np.uint64(bits) | part.astype(np.uint64)
        return {"particle_id": ids}


def nearest_on_module(points: Table, simulated: Table) -> Column:
    """For each space point the row of a simulated hit, or -1."""
    order = np.argsort(simulated["geometry_id"], kind="stable")
    modules: Column = simulated["geometry_id"][order]
    wanted: Column = points["geometry_id"]
    first, last = np.searchsorted(modules, wanted, "left"), np.searchsorted(modules, wanted, "right")
    point = np.repeat(np.arange(len(first)), last - first)
    hit = order[first[point] + np.arange(len(point)) - np.searchsorted(point, point)]
    distances = np.sum([(points[axis][point] - simulated[f"t{axis}"][hit]) ** 2 for axis in "xyz"], axis=0)
    ranked = np.lexsort((distances, point))
    found, best = np.unique(point[ranked], return_index=True)
    rows = np.full(len(first), -1)
    rows[found] = hit[ranked[best]]
    return rows


class ActsReader(Reader):
    def __init__(self, files: list[Path], hits: Tree | None, points: Tree | None, particles: Tree | None) -> None:
        self.files = files
        self._hits, self._points, self._particles = (tree and EventTree(tree) for tree in (hits, points, particles))
        self.has_particles = particles is not None
        spans = {} if not (tree := self._hits or self._points) else tree.spans
        self.events = {f"event{number:09}": Listed(spans[number].rows) for number in sorted(spans)}

    def collections(self, wanted: Sequence[str]) -> dict[str, bool]:
        offered = [name for name, tree in (("spacepoints", self._points), ("hits", self._hits)) if tree]
        if len(wanted) > 1:
            raise ConversionError(f"{self.files[0]}: --collections can name one of these here: {', '.join(offered)}")
        return self.choose(offered, offered[:1], wanted)

    def read(self, name: str, wanted: Sequence[str], with_truth: bool) -> Event:
        number = int(name.removeprefix("event"))
        event = Event({})
        if self._points and self.collections(wanted)["spacepoints"]:
            ending = "" if self._points.tree.has("geometry_id") else "_1"
            points = self._points.read(["x", "y", "z", f"geometry_id{ending}", f"measurement_id{ending}"], number)
            event.tables["hits"] = {title.removesuffix("_1"): column for title, column in points.items()}
            if with_truth and self._hits:
                self._add_owners(event, self._hits, number)
        elif self._hits:
            ids = self._hits.particle_ids(number) if with_truth else {}
            event.tables["hits"] = ids | self._hits.read(HIT_BRANCHES[1:], number)
        if with_truth and self._particles:
            if number not in self._particles.spans:
                raise ConversionError(f"{self._particles.tree.name}: there are no particles of event {number}")
            ids = self._particles.particle_ids(number)
            event.tables["particles"] = ids | self._particles.read(PARTICLE_BRANCHES[1:], number)
        return event

    @staticmethod
    def _add_owners(event: Event, hits: EventTree, number: int) -> None:
        """A measurement is the row of its simulated hit, unless the digitisation has merged or dropped some."""
        points = event.tables["hits"]
        simulated = hits.read(HIT_BRANCHES[1:], number)
        rows, modules = points["measurement_id"].astype(np.int64), simulated["geometry_id"]
        if np.any((rows < 0) | (rows >= len(modules))) or np.any(modules[rows] != points["geometry_id"]):
            rows = nearest_on_module(points, simulated)
            event.notes.append("A space point has the truth of the nearest simulated hit on its module")
        if 2 * np.count_nonzero(rows < 0) > len(rows):
            raise ConversionError(
                f"{hits.tree.name}: these seem to be the hits of another run: most space points of event {number} "
                "lie on a module that has none. --collections hits reads these alone"
            )
        for title, ids in hits.particle_ids(number).items():
            points[title] = np.where(rows < 0, ids.dtype.type(0), ids[rows])
