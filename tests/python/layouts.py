"""Generated events in the layouts of other people's files."""

import math
from typing import Any

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet

EDM4HEP_IDS = {"MCParticles": 3_000_000_000, "PixelSim": 11, "PixelHits": 12, "StripHits": 13}


def write_rows(path, rows, **options):
    """One row for each event, with a list in every column."""
    path.parent.mkdir(parents=True, exist_ok=True)
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    pyarrow.parquet.write_table(pa.table({"event_id": range(len(rows))} | columns), path, **options)


def colliderml_tables(events):
    """Particles are numbered from 0, and the tracks are the true ones."""
    tables = {"tracker_hits": [], "particles": [], "tracks": []}
    for hits, particles in events:
        number = {key: i for i, key in enumerate(particles["particle_id"].tolist())}
        owners = np.array([number.get(key, -1) for key in hits["particle_id"].tolist()])
        own = {key: hits[key] for key in ("x", "y", "z", "volume_id", "layer_id")}
        tables["tracker_hits"].append(own | {"surface_id": hits["module_id"], "particle_id": owners})
        own = {key: particles[key] for key in ("vx", "vy", "vz", "px", "py", "pz")}
        own |= {"particle_id": np.arange(len(number)), "charge": particles["q"]}
        tables["particles"].append(own | {"vertex_primary": (particles["particle_id"] >> 52).astype(np.uint16)})
        x, y, z, px, py, pz, q = (particles[key] for key in ("vx", "vy", "vz", "px", "py", "pz", "q"))
        phi, pt = np.arctan2(py, px), np.hypot(px, py)
        own = {"d0": y * np.cos(phi) - x * np.sin(phi), "z0": z, "phi": phi, "theta": np.arctan2(pt, pz)}
        own |= {"qop": q / np.hypot(pt, pz), "majority_particle_id": np.arange(len(number))}
        tables["tracks"].append(own | {"hit_ids": [np.flatnonzero(owners == i).tolist() for i in range(len(number))]})
    return tables


def write_colliderml(folder, events, order=None, **options):
    for name, rows in colliderml_tables(events).items():
        write_rows(folder / f"{name}.parquet", rows if order is None else [rows[i] for i in order], **options)
    return folder


def flat_table(events, event_title="event_id"):
    keys = ("hit_id", "x", "y", "z", "volume_id", "layer_id", "module_id")
    parts = [{event_title: np.full(len(h["x"]), i)} | {key: h[key] for key in keys} for i, (h, _) in enumerate(events)]
    return pa.concat_tables(map(pa.table, parts))


def acts_trees(events, dropped):
    """The space points lack the first `dropped` hits of each event, and count their measurements without those."""
    hits, points = [], []
    for number, (own, _) in enumerate(events):
        ids = (own["volume_id"] << 56 | own["layer_id"] << 36 | own["module_id"]).astype(np.uint64)
        both = {"event_id": np.full(len(ids), number, np.uint32), "geometry_id": ids}
        hits.append(both | {"particle_id": own["particle_id"]} | {f"t{axis}": own[axis] + 0.01 for axis in "xyz"})
        point = {key: column[dropped:] for key, column in (both | {axis: own[axis] for axis in "xyz"}).items()}
        points.append(point | {"measurement_id": np.arange(len(ids) - dropped), "var_r": 0 * point["x"]})
    trees = {
        name: {key: np.concatenate([part[key] for part in parts[::-1]]) for key in parts[0]}
        for name, parts in (("hits", hits), ("spacepoints", points))
    }
    particles = {
        key: ak.unflatten(np.concatenate([p[key] for _, p in events]), [len(p[key]) for _, p in events])
        for key in events[0][1]
    }
    return trees | {"particles_simulation": particles | {"event_id": np.arange(len(events))}}


def edm4hep_event(hits, particles):
    """The measured hits are the simulated ones in reverse, and the barrel and the disks share their system."""
    relation = lambda collection, index: {"collectionID": np.full(len(index), collection, np.uint32), "index": index}  # noqa: E731
    vector = lambda table, prefix: ak.zip({axis: table[prefix + axis] for axis in "xyz"})  # noqa: E731
    owners = np.searchsorted(ids := np.sort(particles["particle_id"]), hits["particle_id"])
    particles = {key: column[np.argsort(particles["particle_id"])] for key, column in particles.items()}
    rows, zeros = np.arange(len(owners)), np.zeros(len(owners))
    simulated = {"cellID": (1 | hits["layer_id"] << 9 | (hits["volume_id"] - 16) << 13).astype(np.uint64)}
    simulated |= {"position": vector(hits, "")}
    azimuth = np.arctan2(hits["y"], hits["x"])
    axes = {"u": ak.zip({"a": zeros, "b": zeros}), "v": ak.zip({"a": zeros + np.pi / 2, "b": azimuth + np.pi / 2})}
    measured = simulated | axes | {"du": zeros + 0.03, "dv": zeros + 0.02, "eDepError": zeros}
    order, counts = np.argsort(owners, kind="stable"), np.bincount(owners, minlength=len(ids))
    pt, each = np.hypot(particles["px"], particles["py"]), np.arange(len(ids))
    phi = np.arctan2(particles["py"], particles["px"])
    states = {"location": 0 * each + 1, "D0": particles["vy"] * np.cos(phi) - particles["vx"] * np.sin(phi), "phi": phi}
    states |= {
        "omega": 0.000299792458 * 3 * particles["q"] / pt,
        "Z0": particles["vz"],
        "tanLambda": particles["pz"] / pt,
    }
    collections = {
        "MCParticles": {"PDG": particles["particle_type"], "generatorStatus": 0 * each + 1, "charge": particles["q"]}
        | {"vertex": vector(particles, "v"), "momentum": vector(particles, "p")},
        "PixelSim": simulated | {"pathLength": zeros, "quality": 0 * rows},
        "_PixelSim_particle": relation(3_000_000_000, owners),
        "PixelHits": {key: column[::-1] for key, column in measured.items()},
        "StripHits": {key: column[:2] for key, column in simulated.items()}
        | {
            "eDepError": zeros[:2],
            "covMatrix": ak.zip({"values": np.array([[4.0, 0, 4, 0, 0, 9]] * 2)}, depth_limit=1),
        },
        "Links": {"weight": zeros + 1},
        "_Links_from": relation(12, rows[::-1]),
        "_Links_to": relation(11, rows),
        "Tracks": {"trackStates_begin": each, "trackStates_end": each + 1}
        | {"trackerHits_begin": np.cumsum(counts) - counts, "trackerHits_end": np.cumsum(counts)},
        "_Tracks_trackerHits": relation(12, rows[::-1][order]),
        "_Tracks_trackStates": states | {"referencePoint": ak.zip({axis: 0.0 * each for axis in "xyz"})},
    }
    return {name: ak.zip(members, depth_limit=1).tolist() for name, members in collections.items()}


def edm4hep_ntuples(events):
    """With the metadata of podio 1.3. The measured pixel hits state no encoding, and the others differ in theirs."""
    made = [edm4hep_event(*event) for event in events]
    table = [{"collectionID": number, "name": name} for name, number in EDM4HEP_IDS.items()]
    encodings = {"PixelSim": "system:7,side:-2,layer:6,x:32:-16", "StripHits": "system:7,layer:3"}
    return {
        "events": {key: [event[key] for event in made] for key in made[0]},
        "podio_metadata": {"events___CollectionTypeInfo": [table]},
        "metadata": {
            "GPStringKeys": [[f"{name}__CellIDEncoding" for name in encodings]],
            "GPStringValues": [[[encoding] for encoding in encodings.values()]],
        },
    }


def helix(radii: list[float], circle: float) -> list[list[float]]:
    """x, y and z of a positive particle that leaves the origin along x."""
    turns = [2 * math.asin(radius / (2 * circle)) for radius in radii]
    return [
        [circle * math.sin(turn) for turn in turns],
        [circle * (math.cos(turn) - 1) for turn in turns],
        [0.5 * circle * turn for turn in turns],
    ]


def ntuple() -> dict[str, Any]:
    """A 2 GeV track from the beam spot through the barrel, and a noise hit on a disk at -z."""
    x, y, z = helix([3.0, 6.9, 11.0, 16.0], 2 / (0.00299792458 * 3.8))
    x, y = [value + 0.01 for value in x], [value - 0.04 for value in y]
    per_object: dict[str, list[Any]] = {
        **{"pix_x": [*x, 0.0], "pix_y": [*y, 8.0], "pix_z": [*z, -32.0]},
        **{"pix_subdet": [1, 1, 1, 1, 2], "pix_layer": [1, 2, 3, 4, 1], "pix_side": [0, 0, 0, 0, 1]},
        **{"pix_xx": [0.0] * 4 + [9e-6], "pix_yy": [1e-6] * 5, "pix_zz": [4e-6] * 4 + [0.0]},
        **{name: [0.0] * 5 for name in ("pix_xy", "pix_yz", "pix_zx")},
        **{"pix_detId": [303042564 + i for i in range(5)], "sim_parentVtxIdx": [1, 0]},
        **{"sim_event": [7, 0], "sim_bunchCrossing": [0, 0], "sim_pdgId": [-211, -13], "sim_q": [-1, 1]},
        **{"sim_px": [0.1, 2.0], "sim_py": [0.0, 0.0], "sim_pz": [0.0, 1.0], "simhit_simTrkIdx": [0, 1, 1, 1, 1]},
        **{"simvtx_x": [0.0, 0.0], "simvtx_y": [0.0, 0.0], "simvtx_z": [0.0, 4.5]},
    }
    per_event = {"run": 1, "lumi": 2, "event": 3, "bsp_x": 0.01, "bsp_y": -0.04, "bsp_z": 0.5}
    return {
        **{name: ak.Array([values]) for name, values in per_object.items()},
        **{name: np.array([value]) for name, value in per_event.items()},
    }


def ntuple_with_all():
    """Also with truth, a track and a vertex. Of the outer hits, only the second is one that is read."""
    outer = {"subdet": [5, 5, 5, 4], "layer": [1, 1, 4, 1], "moduleType": [24, 23, 23, 23], "detId": [2, 1, 5, 9]}
    branches = ntuple() | {f"ph2_{key}": [values] for key, values in outer.items()}
    branches |= {f"ph2_{axis}": [[value] * 4] for axis, value in zip("xyz", (23.0, -1.5, 11.5), strict=True)}
    branches |= {"pix_simHitIdx": [[[1], [2], [3], [4], []]], "ph2_simHitIdx": [[[], [4], [], []]]}
    track = {"pt": 2.0, "eta": 0.48, "phi": 0.0, "q": 1, "dxy": 0.002, "dz": -0.5, "isHP": 1, "vtxIdx": 0}
    branches |= {f"trk_{key}": [[value]] for key, value in track.items()} | {"vtx_z": [[0.25]]}
    return branches | {"trk_hitIdx": [[[0, 1, 3, 0, 1, 2]]], "trk_hitType": [[[0, 0, 0, 4, 4, 3]]]}
