"""The trackingNtuple of CMSSW (Validation/RecoTrack): one entry per event, in cm and GeV."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .tables import Column, ConversionError, Event, Table, Tree

KEY_BRANCH = "pix_x"
HITS = [f"pix_{name}" for name in ("x", "y", "z", "subdet", "layer", "side", "detId")]
COVARIANCE = [f"pix_{name}" for name in ("xx", "xy", "yy", "yz", "zz", "zx")]
PARTICLES = [f"sim_{name}" for name in ("event", "bunchCrossing", "pdgId", "px", "py", "pz", "q", "parentVtxIdx")]
VERTICES = ["simvtx_x", "simvtx_y", "simvtx_z"]
PIXEL_BARREL = 1
POSITIVE_SIDE = 2


def errors(pix: Table) -> Table:
    """The two axes of each hit's rank-2 covariance: the one nearer to φ is u."""
    xx, xy, yy, yz, zz, zx = (pix[name].astype(float) for name in COVARIANCE)
    variances, axes = np.linalg.eigh(np.nan_to_num([[xx, xy, zx], [xy, yy, yz], [zx, yz, zz]]).transpose(2, 0, 1))
    along_phi = np.abs(axes[:, 1, 1:] * pix["pix_x"][:, None] - axes[:, 0, 1:] * pix["pix_y"][:, None])
    smaller, larger = np.sqrt(np.maximum(variances[:, 1:], 0)).astype(np.float32).T
    u_is_smaller = along_phi[:, 0] >= along_phi[:, 1]
    return {
        "sigma_u_cm": np.where(u_is_smaller, smaller, larger),
        "sigma_v_cm": np.where(u_is_smaller, larger, smaller),
    }


def hits(tree: Tree, entry: int) -> Table:
    """Volume 1 is the barrel, 2 the disks at +z and 3 those at -z. A hit's id is its pix index plus 1."""
    with_errors = tree.has(*COVARIANCE)
    pix = tree.entry(HITS + COVARIANCE if with_errors else HITS, entry)
    return {
        "hit_id": np.arange(1, len(pix["pix_x"]) + 1),
        **{f"{axis}_cm": pix[f"pix_{axis}"] for axis in "xyz"},
        "volume_id": np.where(pix["pix_subdet"] == PIXEL_BARREL, 1, np.where(pix["pix_side"] == POSITIVE_SIDE, 2, 3)),
        "layer_id": pix["pix_layer"],
        "module_id": pix["pix_detId"],
        **(errors(pix) if with_errors else {}),
    }


def particles(tree: Tree, entry: int) -> Table:
    """The top 12 bits of an id number the collision, 1 for the signal; the rest is the sim index plus 1."""
    sim = tree.entry(PARTICLES + VERTICES, entry)
    origins = list(zip(sim["sim_bunchCrossing"].tolist(), sim["sim_event"].tolist(), strict=True))
    numbers = {origin: number for number, origin in enumerate([(0, 0), *sorted(set(origins) - {(0, 0)})], 1)}
    if len(numbers) >= 1 << 12:
        raise ConversionError(f"{tree.name}: entry {entry} has {len(numbers)} collisions; the limit is 4095")
    return {
        "particle_id": np.array([numbers[origin] << 52 | i for i, origin in enumerate(origins, 1)], np.uint64),
        "particle_type": sim["sim_pdgId"],
        **{f"v{axis}_cm": sim[f"simvtx_{axis}"][sim["sim_parentVtxIdx"]] for axis in "xyz"},
        **{name: sim[f"sim_{name}"] for name in ("px", "py", "pz", "q")},
    }


def lists(tree: Tree, branch: str, entry: int) -> list[list[Any]]:
    """A branch with a list for each hit."""
    return list(tree.read([branch], entry, entry + 1)[branch][0].tolist())


def owners(tree: Tree, entry: int, ids: Column) -> Column:
    """A hit goes to the particle that left most of its charge, else to that of its first simulated hit; 0 is noise."""
    simulated = lists(tree, "pix_simHitIdx", entry)
    if tree.has("pix_chargeFraction"):
        for found, shares in zip(simulated, lists(tree, "pix_chargeFraction", entry), strict=False):
            if len(found) == len(shares) > 1:
                found[0] = found[shares.index(max(shares))]
    particle_of = tree.entry(["simhit_simTrkIdx"], entry)["simhit_simTrkIdx"]
    indices = [particle_of[found[0]] if found and found[0] >= 0 else -1 for found in simulated]
    return np.array([ids[index] if index >= 0 else 0 for index in indices], np.uint64)


def events(tree: Tree) -> Iterator[Event]:
    for entry in range(tree.entries):
        label = tree.entry(["run", "lumi", "event"], entry)
        event = Event(f"run{label['run']}-lumi{label['lumi']}-event{label['event']}", {"hits": hits(tree, entry)})
        try:
            if tree.has("sim_px"):
                event.tables["particles"] = particles(tree, entry)
            if tree.has("sim_px", "pix_simHitIdx"):
                ids = owners(tree, entry, event.tables["particles"]["particle_id"])
                event.tables["truth"] = {"hit_id": event.tables["hits"]["hit_id"], "particle_id": ids}
        except IndexError as error:
            raise ConversionError(f"{tree.name}: entry {entry} refers to an object that it lacks: {error}") from error
        if tree.has("bsp_x", "bsp_y", "bsp_z"):
            event.beam_spot = [float(value) for value in tree.entry(["bsp_x", "bsp_y", "bsp_z"], entry).values()]
        yield event
