"""Events, from files or from arrays."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, overload

from numpy.typing import ArrayLike

from . import _engine
from .installation import PREFIX
from .notes import NoteReporter
from .options import READING, Options, parse, with_whole_paths
from .tables import Table, csv_of

PathLike = str | os.PathLike[str]


@dataclass
class Origin:
    """What the events of one call to open() or from_arrays() share."""

    events: _engine.EventSet
    options: Options
    inputs: list[Path] = field(default_factory=list)
    texts: dict[str, bytes] = field(default_factory=dict)  # in place of inputs, by role
    reporter: NoteReporter = field(default_factory=NoteReporter)


class Event:
    """The hits of one event, and its truth if it has any. It does not change."""

    def __init__(self, origin: Origin, index: int, name: str) -> None:
        self.name = name
        self._origin = origin
        self._open = origin.events.read(index)
        origin.reporter.report(self._open.notes())

    @classmethod
    def from_arrays(
        cls,
        *,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike,
        units: str = "mm",
        particles: Mapping[str, ArrayLike] | None = None,
        name: str = "arrays",
        **more: Any,
    ) -> "Event":
        """An event from one array for each column of a hits file.

        `more` are `layer` or `geometry_id`; optionally `volume`, `module`, `hit_id`, `sigma_u`, `sigma_v`, `size_v` and
        `particle_id`; and the options of open(). `particles` has the columns of a particles file: `particle_id`, `vx`,
        `vy`, `vz`, `px`, `py`, `pz` and `q`. Lengths are in `units`. Without `hit_id`, hits are numbered from 1.
        """
        known = "layer layer_id geometry_id volume volume_id module module_id hit_id sigma_u sigma_v size_v particle_id"
        given = {key: more.pop(key) for key in known.split() if key in more}
        hits = {"x": x, "y": y, "z": z} | {key: column for key, column in given.items() if column is not None}
        texts = {
            "hits": csv_of(hits, "hits"),
            "particles": b"" if particles is None else csv_of(particles, "particles"),
        }
        options = with_whole_paths(more | {"units": units})
        events = _engine.EventSet.of_texts(name, texts["hits"], texts["particles"], parse(options))
        return cls(Origin(events, options, texts=texts), 0, name)

    @property
    def detector(self) -> str:
        """The name of the detector that was recognised, given or derived."""
        return self._open.detector()

    @property
    def has_truth(self) -> bool:
        return self._open.has_truth()

    @property
    def collections(self) -> dict[str, bool]:
        """The hit collections of its files, if they have several, and whether each was read."""
        return self._open.collections()

    @property
    def own_tracks(self) -> str | None:
        """The name of the tracks that came with the hits. import_tracks(event) reads them."""
        return self._open.own_tracks() or None

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading it."""
        return self._open.notes()

    @property
    def hits(self) -> Table:
        """The table of hits, in cm. That of a result also names their tracks."""
        from .results import settle

        return settle(self, {}).table("hits")

    def __len__(self) -> int:
        return self._open.hit_count()

    def __repr__(self) -> str:
        return f"<Event {self.name}: {len(self)} hits in {self.detector}{', with truth' * self.has_truth}>"

    def _options(self, options: Options) -> dict[str, Any]:
        """Those of a call, over those with which the event was opened."""
        if late := [key for key in READING if options.get(key) is not None]:
            raise TypeError(f"{late[0]}= takes effect when events are read: give it to open() or from_arrays()")
        return {**self._origin.options, **{key: value for key, value in options.items() if value is not None}}


class Sample(Sequence[Event]):
    """Events that are read on demand: by number, by name or as a slice. Only the last one stays in memory."""

    def __init__(self, origin: Origin, members: Sequence[tuple[int, str]]) -> None:
        self._origin = origin
        self._members = members
        self._last: tuple[int, Event] | None = None

    @property
    def names(self) -> list[str]:
        return [name for _, name in self._members]

    def __len__(self) -> int:
        return len(self._members)

    @overload
    def __getitem__(self, key: int | str) -> Event: ...
    @overload
    def __getitem__(self, key: slice) -> "Sample": ...
    def __getitem__(self, key: int | str | slice) -> "Event | Sample":
        if isinstance(key, slice):
            return Sample(self._origin, self._members[key])
        if isinstance(key, str) and key not in self.names:
            raise KeyError(f"there is no event {key}")
        index, name = self._members[self.names.index(key) if isinstance(key, str) else key]
        last = self._last
        if not last or last[0] != index:
            last = self._last = (index, Event(self._origin, index, name))
        return last[1]

    def __repr__(self) -> str:
        return f"<Sample of {len(self)} events from {', '.join(map(str, self._origin.inputs))}>"


def open(*inputs: PathLike | Iterable[PathLike], **options: Any) -> Sample:
    """The events of files, folders and zip archives: CSV, ROOT or Parquet, with their companions.

    The options `detector`, `units`, `column`, `collections`, `mask` and `shift` say how to read them. Any other, such
    as `field` or `preset`, holds for every call on these events that does not give its own.
    """
    given = [path for each in inputs for path in ([each] if isinstance(each, str | os.PathLike) else each)]
    if not given:
        raise _engine.Error("name at least one file or folder of events")
    paths, options = [Path(path).absolute() for path in given], with_whole_paths(options)
    origin = Origin(_engine.EventSet.of_files(paths, parse(options)), options, paths)
    return Sample(origin, list(enumerate(origin.events.names())))


def samples(**options: Any) -> Sample:
    """The bundled events. The first has pile-up 50."""
    return open(PREFIX / "share/tracklens/samples", **options)


Events = Event | Iterable[Event] | PathLike
"""One event, several, or what open() takes."""


def each_of(events: Events, options: dict[str, Any]) -> Iterator[Event]:
    """For a path, it takes the options for reading out of `options`."""
    if isinstance(events, str | os.PathLike):
        reading = {key: options.pop(key) for key in READING if key in options}
        events = open(events, field=options.get("field"), **reading)
    return iter([events] if isinstance(events, Event) else events)
