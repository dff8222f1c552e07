"""The tracks and vertices of one event: ours, or another tracker's."""

import json
import os
import tomllib
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from . import _engine
from .events import Event, PathLike
from .options import Options, parse, pipeline_for, texts_of
from .tables import Table, csv_of

Tracks = PathLike | Mapping[str, Any] | Sequence[Sequence[int]]
"""A path as for --tracks, a table with the columns of such a file, or a list of hit ids for each track."""


class Result:
    """Its tables are made when they are first asked for. They have the columns of `tracklens-cli table`."""

    def __init__(self, event: Event, run: _engine.Run, options: Options, backend: str | None = None) -> None:
        self.event = event
        self.backend = backend
        """"cpu" or "cuda"; None for another tracker's tracks."""
        self._run = run
        self._options = options
        self._tracks: Path | bytes | None = None  # another tracker's

    def table(self, name: str, filter: str = "", all: bool = False) -> Table:
        """tracks, vertices, particles, hits, crossings, collisions, events or counters.

        `filter` is a text such as "truth = fake pt > 2". With `all`, particles that are not selected are listed too.
        """
        columns = self._run.table(name, all, filter, pipeline_for(self._options))
        return {key: array.view(kind) for key, (array, kind) in columns.items()}

    @cached_property
    def tracks(self) -> Table:
        """Those of `min_quality` or better, by default highPurity."""
        return self.table("tracks")

    @cached_property
    def vertices(self) -> Table:
        """The leading one is first."""
        return self.table("vertices")

    @cached_property
    def particles(self) -> Table:
        """Those that should be found, with `found`, and the `stage` and `cause` of each loss."""
        return self.table("particles")

    @cached_property
    def hits(self) -> Table:
        return self.table("hits")

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter, as in a preset file."""
        return tomllib.loads(self._run.preset())

    @property
    def conditions(self) -> dict[str, Any]:
        """The `field`, `beam_spot` and `units` that were used, each with its `source`."""
        return dict(json.loads(self._run.conditions())["used"])

    @property
    def milliseconds(self) -> float:
        """What the engine took."""
        return self._run.milliseconds()

    @property
    def stages(self) -> dict[str, dict[str, Any]]:
        """For each stage the `count` of what it made, its `milliseconds`, and whether it was `cached`."""
        keys = ("count", "milliseconds", "cached")
        return {name: dict(zip(keys, facts, strict=True)) for name, *facts in self._run.stages()}

    def __repr__(self) -> str:
        tracks, vertices = len(self.tracks["track"]), len(self.vertices["vertex"])
        return f"<Result of {self.event.name}: {tracks} tracks, {vertices} vertices>"


def prepare(event: Event, given: Options) -> tuple[dict[str, Any], _engine.Options, list[str]]:
    """Assignments are kept apart, so that a loop over the values of a cut loads its preset once."""
    if not isinstance(event, Event):
        raise TypeError(f"this takes one Event, such as sample[0], and not a {type(event).__name__}")
    options = event._options(given)
    assignments = texts_of(event._origin.options.get("set")) + texts_of(given.get("set"))
    return options | {"set": assignments}, parse(options | {"set": None}), assignments


def report_notes(result: Result, parsed: _engine.Options) -> Result:
    result.event._origin.reporter.report(parsed.notes() + result._run.notes(), result._run.findings())
    return result


def settle(event: Event, given: Options) -> Result:
    """A result without tracks."""
    options, parsed, assignments = prepare(event, given)
    return report_notes(Result(event, _engine.Run.settle(event._open, parsed, assignments), options), parsed)


def reconstruct(
    event: Event,
    preset: PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    *,
    cache: bool = True,
    **options: Any,
) -> Result:
    """Finds the tracks and vertices of one event.

    `preset` is a name or a file, by default the detector's; `set` changes parameters, as in {"phiCuts[3]": 600}.
    Among the options are `backend` ("auto", "cpu" or "cuda"), `threads`, `field`, `beam_spot` and `min_quality`.
    A call on the same event as this thread's last runs only the stages that the changes affect, unless `cache` is off.
    """
    options, parsed, assignments = prepare(event, options | {"preset": preset, "set": set})
    pipeline = pipeline_for(options)
    run = _engine.Run.reconstruct(event._open, parsed, assignments, pipeline, cache)
    return report_notes(Result(event, run, options, pipeline.backend()), parsed)


def tracks_csv(tracks: Any) -> bytes:
    table = {key: tracks[key] for key in tracks.keys()} if hasattr(tracks, "keys") else {"hit_ids": tracks}  # noqa: SIM118
    if "hit_ids" in table:
        table["hit_ids"] = [ids if isinstance(ids, str) else " ".join(map(str, ids)) for ids in table["hit_ids"]]
    return csv_of(table, "tracks")


def with_tracks(event: Event, tracks: Tracks, files: _engine.TrackFiles | None, options: Options) -> Result:
    result = settle(event, options)
    if isinstance(tracks, str | os.PathLike):
        result._tracks = Path(tracks).absolute()
        result._run.take_files(files or _engine.TrackFiles(result._tracks, event._open))
    else:
        result._tracks = tracks_csv(tracks)
        result._run.take_text(result._tracks)
    event._origin.reporter.report(result._run.notes())
    return result


def import_tracks(event: Event, tracks: Tracks | None = None, **options: Any) -> Result:
    """Another tracker's tracks as a result, to score and to show; by default those that came with the hits.

    `tracks` is a path as for --tracks, a list of hit ids for each track, or a table: `hit_ids`, optionally with the
    parameters of a tracks file, or `hit_id` and `track_id`. Tracks without parameters get our fit.
    """
    if tracks is None and not event.own_tracks:
        raise _engine.Error(f"no tracks came with the hits of {event.name}")
    return with_tracks(event, event._open.file() if tracks is None else tracks, None, options)
