"""Figures, tables and explanations over many events."""

import json
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _engine
from .events import Event, Events, PathLike, each_of
from .options import parse, pipeline_for, text_of
from .results import Result, Tracks, import_tracks, prepare, reconstruct, settle, with_tracks
from .tables import Table, joined, table_of

Subject = Events | Result | Iterable[Result]
"""Events, which are reconstructed under the options, or results that are there already."""
OtherTracks = Tracks | Callable[[Event], Tracks] | bool | None


class Figures(dict[str, float | None]):
    """Figures by the keys of `validate --json`. One that cannot be known is None."""

    errors: dict[str, float | None]
    """Their statistical errors."""


def results_of(subject: Any, tracks: OtherTracks, options: dict[str, Any]) -> Iterator[Result]:
    files: dict[_engine.EventSet, _engine.TrackFiles] = {}
    number = -1
    items: Iterable[Event | Result] = [subject] if isinstance(subject, Result) else each_of(subject, options)
    for number, item in enumerate(items):
        if isinstance(item, Result):
            if options or tracks is not None:
                raise TypeError("a result has its options already: give these to reconstruct() or import_tracks()")
            yield item
        elif tracks is None or tracks is False:
            yield reconstruct(item, **options)
        elif tracks is True or callable(tracks):
            yield import_tracks(item, None if tracks is True else tracks(item), **options)
        elif isinstance(tracks, str | os.PathLike):
            if (events := item._origin.events) not in files:
                files[events] = _engine.TrackFiles(Path(tracks), item._open)
            yield with_tracks(item, tracks, files[events], options)
        elif number == 0:
            yield import_tracks(item, tracks, **options)
        else:
            raise TypeError("these are the tracks of one event; for several, give a function that returns each one's")
    if number < 0:
        raise _engine.Error("there is no event")


def validate(events: Subject, *, tracks: OtherTracks = None, by_tracks: bool = False, **options: Any) -> Figures:
    """Efficiency, fake rate, resolutions and pulls against the truth, as `tracklens-cli validate` measures them.

    The options are those of reconstruct(), and the selection: `min_pt`, `min_layers`, `max_radius`, `match_fraction`.
    `tracks` scores another tracker in place of ours: True for the tracks that came with the hits, what import_tracks()
    takes, or a function that returns that for an event. `by_tracks` also judges vertices by their tracks.
    """
    total = _engine.Validation()
    for result in results_of(events, tracks, options):
        total.add(result._run)
    if total.particles() == 0:
        raise _engine.Error("no particle passes the selection; is there a particles file, and is the beam spot right?")
    rows = total.figures(False) + (total.figures(True) if by_tracks else [])
    figures = Figures({key: None if math.isnan(value) else value for key, value, _ in rows})
    figures.errors = {key: None if math.isnan(value) else error for key, value, error in rows}
    return figures


def table(
    events: Subject, name: str, filter: str = "", *, all: bool = False, tracks: OtherTracks = None, **options: Any
) -> Table:
    """One table of all events, with their names in the column `event`. See Result.table() and validate()."""
    return joined(result.table(name, filter, all) for result in results_of(events, tracks, options))


def explain(
    events: Subject, particle: int | None = None, *, recovery: bool = True, **options: Any
) -> list[dict[str, Any]]:
    """What became of each selected particle, or of the one with this id, as `tracklens-cli explain --json` tells it.

    Each dict has `particle_id`, `found`, `stage`, `cause`, `reason` and `failed_cuts`. `recover` holds parameters that
    bring a lost particle back, fit for reconstruct(set=...); recovery=False saves the time of that search.
    """
    reports = []
    for result in results_of(events, None, options):
        text = result._run.explain(None if particle is None else int(particle), recovery, pipeline_for(result._options))
        reports += [report | {"particle_id": int(report["particle_id"])} for report in json.loads(text)]
    if particle is not None and not reports:
        raise _engine.Error(f"no particle has the id {particle}")
    return reports


def conditions(events: Events, **options: Any) -> dict[str, Any]:
    """What the first event's sample shows, as `tracklens-cli conditions --json` tells it.

    `beam_spot_cm` and `field_t` are measured; `used` has the values in use, and `findings` what speaks against them.
    """
    for event in each_of(events, options):
        run = _engine.Run.settle(event._open, parse(prepare(event, options)[0]), [])
        return dict(json.loads(run.conditions()))
    raise _engine.Error("there is no event")


def runs_of(events: Events, options: dict[str, Any]) -> list[_engine.Run]:
    if runs := [settle(event, options)._run for event in each_of(events, options)]:
        return runs
    raise _engine.Error("there is no event")


def scan(
    events: Events, vary: str | Sequence[str] | Mapping[str, Sequence[Any] | None], steps: int = 11, **options: Any
) -> Table:
    """Sweeps one or two cuts: a row for each point, with efficiency, fakes and time. All events are held in memory.

    `vary` is {"z0Cut": (5, 15)}, or the texts of `tracklens-cli scan --vary`. A range may end in "log".
    """
    if isinstance(vary, Mapping):
        vary = [key if span is None else f"{key}={':'.join(map(text_of, span))}" for key, span in vary.items()]
    return table_of(_engine.scan(runs_of(events, options), [vary] if isinstance(vary, str) else vary, steps))


def train(
    events: Events,
    out: PathLike,
    *,
    hold_out: float | None = None,
    seed: int | None = None,
    keep_cuts: bool | None = None,
    min_score: float | None = None,
    **options: Any,
) -> str:
    """Learns from events with truth which tracks to keep, and writes a preset for reconstruct(preset=out).

    It returns the figures of the held-out events, as text. The arguments are those of `tracklens-cli train`. If the
    selector does worse than the cuts, it raises Error and writes nothing.
    """
    plan = _engine.TrainingPlan()
    for key, value in {"hold_out": hold_out, "seed": seed, "keep_cuts": keep_cuts, "min_score": min_score}.items():
        if value is not None:
            setattr(plan, key, value)
    return _engine.train(runs_of(events, options), Path(out), plan)
