"""The trackingNtuple of CMSSW (Validation/RecoTrack): one entry per event, in cm and GeV."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .tables import (
    Column,
    ConversionError,
    Event,
    Listed,
    Reader,
    Table,
    blank_unless,
    errors_of,
    id_lists,
    named_apart,
)
from .trees import Tree

KEY_BRANCH = "pix_x"
PARTICLES = [f"sim_{name}" for name in ("event", "bunchCrossing", "pdgId", "px", "py", "pz", "q", "parentVtxIdx")]
VERTICES = ["simvtx_x", "simvtx_y", "simvtx_z"]
BEAM_SPOT = ["bsp_x", "bsp_y", "bsp_z"]
TRACKS = {"charge": "trk_q", "pt_gev": "trk_pt", "eta": "trk_eta", "phi": "trk_phi", "zip_cm": "trk_dz"}
TRACK_DETAILS = {
    "chi2_ndof": "trk_nChi2",
    "sigma_phi": "trk_phiErr",
    "sigma_tip_cm": "trk_dxyErr",
    "sigma_zip_cm": "trk_dzErr",
}
HIT_TYPES = {"pix": 0, "ph2": 4}  # of trk_hitType
PIXEL_BARREL = 1
OUTER_BARREL = 5
MACRO_PIXEL_SENSOR = 23  # TrackerGeometry::ModuleType::Ph2PSP


class Entry:
    """One event. A hit's id is its index plus 1; those of ph2 follow those of pix."""

    def __init__(self, tree: Tree, number: int) -> None:
        self.tree = tree
        self.number = number

    def __getitem__(self, branch: str) -> Column:
        return self.tree.values(branch, self.number, self.number + 1)

    def hit_ids(self, prefix: str) -> Column:
        """-1 for the hits that are not read: all of the outer tracker but the macro-pixels of three barrel layers."""
        ids = np.arange(1, len(self[f"{prefix}_x"]) + 1)
        if prefix == "pix":
            return ids
        if self.tree.has("ph2_moduleType"):
            is_pixel = self["ph2_moduleType"] == MACRO_PIXEL_SENSOR
        else:
            is_pixel = self["ph2_detId"] & 3 == 1  # the lower sensor of a module
        is_read = is_pixel & (self["ph2_subdet"] == OUTER_BARREL) & (self["ph2_layer"] <= 3)
        return np.where(is_read, ids + len(self["pix_x"]), -1)

    def hits(self, prefix: str, with_errors: bool) -> Table:
        """Volume 1 is the barrel, 2 the disks at +z, 3 those at -z, and 4 the macro-pixels."""
        x, y, z = (self[f"{prefix}_{axis}"] for axis in "xyz")
        volumes = np.full(len(x), 4)
        if prefix == "pix":
            volumes = np.where(self["pix_subdet"] == PIXEL_BARREL, 1, np.where(z > 0, 2, 3))
        table = {"hit_id": self.hit_ids(prefix), "x_cm": x, "y_cm": y, "z_cm": z, "volume_id": volumes}
        table |= {"layer_id": self[f"{prefix}_layer"], "module_id": self[f"{prefix}_detId"]}
        if len({len(column) for column in table.values()}) != 1:
            raise ConversionError(f"{self.tree.name}: the {prefix} branches of entry {self.number} differ in length")
        is_read = table["hit_id"] >= 0
        table = {title: column[is_read] for title, column in table.items()}
        if with_errors:
            covariance = [self[f"{prefix}_{part}"][is_read] for part in ("xx", "xy", "yy", "yz", "zz", "zx")]
            table["sigma_u_cm"], table["sigma_v_cm"] = errors_of(x[is_read], y[is_read], covariance)
        return table

    def particles(self) -> Table:
        """The top 12 bits of an id number the collision, 1 for the signal; the rest is the sim index plus 1."""
        sim = self.tree.entry(PARTICLES + VERTICES, self.number)
        origins = list(zip(sim["sim_bunchCrossing"].tolist(), sim["sim_event"].tolist(), strict=True))
        numbers = {origin: number for number, origin in enumerate([(0, 0), *sorted(set(origins) - {(0, 0)})], 1)}
        if len(numbers) >= 1 << 12:
            raise ConversionError(
                f"{self.tree.name}: entry {self.number} has {len(numbers)} collisions; the limit is 4095"
            )
        return {
            "particle_id": np.array([numbers[origin] << 52 | i for i, origin in enumerate(origins, 1)], np.uint64),
            "particle_type": sim["sim_pdgId"],
            **{f"v{axis}_cm": sim[f"simvtx_{axis}"][sim["sim_parentVtxIdx"]] for axis in "xyz"},
            **{name: sim[f"sim_{name}"] for name in ("px", "py", "pz", "q")},
        }

    def owners(self, prefix: str, particle_ids: Column) -> Column:
        """A hit goes to the particle that left most of its charge, else to that of its first simulated hit."""
        simulated, counts = self[f"{prefix}_simHitIdx"], self.tree.counts(f"{prefix}_simHitIdx", self.number)
        shares = f"{prefix}_chargeFraction"
        if self.tree.has(shares) and np.array_equal(self.tree.counts(shares, self.number), counts):
            simulated = simulated[np.lexsort((-self[shares], np.repeat(np.arange(len(counts)), counts)))]
        owners = np.full(len(counts), -1)
        owners[counts > 0] = simulated[(np.cumsum(counts) - counts)[counts > 0]]
        owners[owners >= 0] = self["simhit_simTrkIdx"][owners[owners >= 0]]
        ids = np.zeros(len(counts), np.uint64)  # noise
        ids[owners >= 0] = particle_ids[owners[owners >= 0]]
        return ids[self.hit_ids(prefix) >= 0]

    def tracks(self, prefixes: Sequence[str]) -> Table:
        """trk_dxy and trk_dz are measured from the beam spot, as ours are."""
        indices, types = self["trk_hitIdx"], self["trk_hitType"]
        ids = np.full(len(indices), -1)
        for prefix in prefixes:
            own = (types == HIT_TYPES[prefix]) & (indices >= 0)
            ids[own] = self.hit_ids(prefix)[indices[own]]
        table = {"hit_ids": id_lists(ids, self.tree.counts("trk_hitIdx", self.number))}
        if self.tree.has("trk_isHP"):
            table["quality"] = np.where(self["trk_isHP"] != 0, "highPurity", "loose")
        if self.tree.has("trk_dxy", *TRACKS.values()):
            columns = {title: self[b] for title, b in (TRACKS | TRACK_DETAILS).items() if self.tree.has(b)}
            columns["tip_cm"] = -self["trk_dxy"]
            table |= {title: blank_unless(self["trk_pt"] > 0, column) for title, column in columns.items()}
        if self.tree.has("trk_vtxIdx"):
            table["vertex"] = self["trk_vtxIdx"]
        return table

    def vertices(self) -> Table:
        table = {"z_cm": self["vtx_z"] - (self["bsp_z"] if self.tree.has("bsp_z") else 0)}
        if self.tree.has("vtx_zErr"):
            table["sigma_z_cm"] = self["vtx_zErr"]
        if self.tree.has("trk_pt"):
            vertex, size = self["trk_vtxIdx"], len(table["z_cm"])
            known = (vertex >= 0) & (vertex < size)  # the programs refuse a track of any other
            table["sum_pt2"] = np.bincount(vertex[known], self["trk_pt"][known] ** 2, size)
            table["ndof"] = np.maximum(np.bincount(vertex[known], minlength=size) - 1, 0)
        return table


def rows_of(tree: Tree, branches: Sequence[str]) -> list[tuple[Any, ...]]:
    """Of branches with one number an entry. The rows are empty if a slimmed ntuple lacks them."""
    if not tree.has(*branches):
        return [()] * tree.entries
    return list(zip(*(tree.whole(branch).tolist() for branch in branches), strict=True))


class NtupleReader(Reader):
    def __init__(self, path: Path, trees: Sequence[Tree]) -> None:
        self.files = [path]
        self._tree = trees[0]
        self.has_particles = self._tree.has(*PARTICLES, *VERTICES)
        entries = [Entry(tree, number) for tree in trees for number in range(tree.entries)]
        labels = [label for tree in trees for label in rows_of(tree, ("run", "lumi", "event"))]
        names = named_apart(["run{}-lumi{}-event{}".format(*label) if label else "event" for label in labels])
        self._entries = dict(zip(names, entries, strict=True))
        spots = [spot for tree in trees for spot in rows_of(tree, BEAM_SPOT)]
        self.events = {name: Listed(1, spot) for name, spot in zip(names, spots, strict=True)}

    def collections(self, wanted: Sequence[str]) -> dict[str, bool]:
        offered = [prefix for prefix in HIT_TYPES if self._tree.has(f"{prefix}_x")]
        return self.choose(offered, offered, wanted)

    def _prefixes(self, wanted: Sequence[str]) -> list[str]:
        return [prefix for prefix, is_used in self.collections(wanted).items() if is_used]

    def read(self, name: str, wanted: Sequence[str], with_truth: bool) -> Event:
        entry, prefixes = self._entries[name], self._prefixes(wanted)
        with_errors = entry.tree.has(*(f"{prefix}_xx" for prefix in prefixes))
        parts = [entry.hits(prefix, with_errors) for prefix in prefixes]
        hits = {title: np.concatenate([part[title] for part in parts]) for title in parts[0]}
        event = Event({"hits": hits})
        if with_truth and self.has_particles:
            particles = event.tables["particles"] = entry.particles()
            if entry.tree.has("simhit_simTrkIdx", *(f"{prefix}_simHitIdx" for prefix in prefixes)):
                owners = np.concatenate([entry.owners(prefix, particles["particle_id"]) for prefix in prefixes])
                event.tables["truth"] = {"hit_id": hits["hit_id"], "particle_id": owners}
        elif with_truth and entry.tree.has("sim_px"):
            absent = [branch for branch in PARTICLES + VERTICES if not entry.tree.has(branch)]
            event.notes.append(f"{self.files[0]} gives no truth, as it lacks {', '.join(absent)}")
        return event

    def tracks_name(self, wanted: Sequence[str]) -> str:
        return "CMSSW" if self._tree.has("trk_hitIdx", "trk_hitType") else ""

    def tracks(self, name: str, wanted: Sequence[str]) -> Event:
        entry = self._entries[name]
        event = Event({"tracks": entry.tracks(self._prefixes(wanted))})
        event.notes.append("CMSSW's tracks are matched by their pixel hits alone")
        if entry.tree.has("vtx_z", "trk_vtxIdx"):
            event.tables["vertices"] = entry.vertices()
        return event
