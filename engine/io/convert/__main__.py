"""The command line of ./run convert."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from . import acts, cmssw
from .conditions import state_beam_spot
from .tables import ConversionError, Event, Tree, open_trees, write_event


def events_of(trees: Sequence[Tree]) -> Iterator[Event]:
    """Trees are recognised by their branches, as their names are the user's choice."""
    ntuples = [tree for tree in trees if tree.has(cmssw.KEY_BRANCH)]
    hits = [tree for tree in trees if tree.has(*acts.HIT_BRANCHES)]
    particles = [tree for tree in trees if tree.has(*acts.PARTICLE_BRANCHES)]
    if ntuples and not hits:
        for tree in ntuples:
            yield from cmssw.events(tree)
    elif len(hits) == 1 and len(particles) <= 1 and not ntuples:
        yield from acts.events(hits[0], particles[0] if particles else None)
    else:
        raise ConversionError(
            "expected trackingNtuples written with includeAllHits (branch pix_x), or one ACTS hits tree and at most "
            f"one particles tree; found {', '.join(tree.name for tree in trees) or 'no tree'}"
        )


def convert(inputs: Sequence[Path], out: Path, limit: int | None) -> int:
    written: set[str] = set()
    beam_spots: dict[str, list[float]] = {}
    with ExitStack() as files:
        trees = [tree for path in inputs for tree in files.enter_context(open_trees(path))]
        for event in islice(events_of(trees), limit):
            if event.name in written:
                raise ConversionError(f"two events are both {event.name}; convert their files into separate folders")
            write_event(out, event)
            written.add(event.name)
            if event.beam_spot:
                beam_spots[event.name] = event.beam_spot
    if beam_spots:
        print(*state_beam_spot(out, beam_spots), sep="\n")
    return len(written)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="./run convert",
        description="Converts CMSSW's trackingNtuple, or the hit and particle trees of ACTS, to CSV for TrackLens.",
        epilog="Example: ./run convert hits.root particles.root --out events/",
    )
    parser.add_argument("inputs", nargs="+", type=Path, metavar="FILE.root")
    parser.add_argument("-o", "--out", required=True, type=Path, metavar="DIR", help="the folder for the events")
    parser.add_argument("--events", type=int, metavar="N", help="convert only the first N")
    options = parser.parse_args(arguments)
    if options.events is not None and options.events < 1:
        parser.error("--events must be at least 1")
    try:
        count = convert(options.inputs, options.out, options.events)
    except (ConversionError, OSError) as error:
        print(f"convert: error: {error}", file=sys.stderr)
        return 1
    print(f"{count} {'event' if count == 1 else 'events'} written to {options.out}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
