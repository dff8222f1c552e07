"""The trees of ACTS's RootSimHitWriter (one entry per hit) and RootParticleWriter (one per event), in mm and GeV."""

from collections.abc import Iterator, Sequence

import numpy as np

from .tables import Column, ConversionError, Event, Table, Tree

HIT_BRANCHES = ["event_id", "geometry_id", "tx", "ty", "tz"]
PARTICLE_BRANCHES = ["event_id", "particle_type", "vx", "vy", "vz", "px", "py", "pz", "q"]
BARCODE_BITS = {"vertex_primary": 12, "vertex_secondary": 12, "particle": 16, "generation": 8, "sub_particle": 16}
BARCODE_COLUMNS = [f"particle_id_{part}" for part in ("pv", "sv", "part", "gen", "subpart")]


def id_branches(tree: Tree) -> list[str]:
    """ACTS has stored a particle's barcode as one number, as one vector, and as five branches."""
    for branches in (["particle_id"], ["barcode"], [f"barcode_{part}" for part in BARCODE_BITS], list(BARCODE_BITS)):
        if tree.has(*branches):
            return branches
    raise ConversionError(f"{tree.name}: there is no branch particle_id, nor any of a barcode")


def particle_ids(tree: Tree, columns: Sequence[Column]) -> Table:
    """One column if every barcode fits 64 bits, else the five of ACTS's CSV files."""
    if len(columns) == 1 and columns[0].ndim == 1:
        return {"particle_id": columns[0]}
    parts = list(columns[0].T) if len(columns) == 1 else columns
    if len(parts) != len(BARCODE_BITS):
        raise ConversionError(f"{tree.name}: a barcode has {len(parts)} parts, not {len(BARCODE_BITS)}")
    ids = np.zeros(len(parts[0]), np.uint64)
    for part, bits in zip(parts, BARCODE_BITS.values(), strict=True):
        if part.max(initial=0) >= 1 << bits:
            return dict(zip(BARCODE_COLUMNS, parts, strict=True))
        ids = ids << np.uint64(bits) | part.astype(np.uint64)
    return {"particle_id": ids}


def with_ids(tree: Tree, table: Table, branches: Sequence[str]) -> Table:
    ids = particle_ids(tree, [table[name] for name in id_branches(tree)])
    return ids | {name: table[name] for name in branches}


def stretches(tree: Tree) -> dict[int, list[tuple[int, int]]]:
    """The ranges of entries of each event. Threads write events in any order."""
    numbers = np.asarray(tree.read(["event_id"])["event_id"])
    starts = [0, *(np.flatnonzero(numbers[1:] != numbers[:-1]) + 1).tolist(), len(numbers)] if len(numbers) else []
    ranges: dict[int, list[tuple[int, int]]] = {}
    for start, stop in zip(starts, starts[1:], strict=False):
        ranges.setdefault(int(numbers[start]), []).append((start, stop))
    return ranges


def events(hits: Tree, particles: Tree | None) -> Iterator[Event]:
    particle_entries = stretches(particles) if particles else {}
    for number, ranges in sorted(stretches(hits).items()):
        pieces = [hits.read(HIT_BRANCHES[1:] + id_branches(hits), start, stop) for start, stop in ranges]
        table = {name: np.concatenate([np.asarray(piece[name]) for piece in pieces]) for name in pieces[0]}
        event = Event(f"event{number:09}", {"hits": with_ids(hits, table, HIT_BRANCHES[1:])})
        if particles:
            entries = [entry for start, stop in particle_entries.get(number, []) for entry in range(start, stop)]
            if len(entries) != 1:
                raise ConversionError(f"{particles.name}: event {number} has {len(entries)} entries, not 1")
            table = particles.entry(PARTICLE_BRANCHES[1:] + id_branches(particles), entries[0])
            event.tables["particles"] = with_ids(particles, table, PARTICLE_BRANCHES[1:])
        yield event
