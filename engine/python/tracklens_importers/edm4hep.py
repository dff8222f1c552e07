"""EDM4hep, as a TTree or an RNTuple: one entry per event, in mm and GeV."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from . import podio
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
)
from .trees import RootFile, Tree

PIXEL_NAMES = re.compile(  # the last three are ePIC's
    "vertex|vxd|vtx|pix|^v[be]tracker|^SiBarrel|^SiEndcapTracker|^TrackerEndcapHits", re.IGNORECASE
)
LINK_ENDS = (("from", "to"), ("rec", "sim"), ("rawHit", "simHit"), ("to", "from"))  # measured, simulated
USUAL_ENCODING = "system:5,side:-2,layer:6"  # of CLD, CLIC and the muon collider; ILD's starts alike
PRODUCED_BY_SECONDARY = 1 << 30  # of a simulated hit's quality: its particle is only an ancestor
AT_INTERACTION_POINT = 1  # of a track state's location


def owners_of(tree: Tree, *members: str) -> list[str]:
    """The collections that have all these members. That tells their type in every version."""
    names = (branch.removesuffix(members[0])[:-1] for branch in tree.branches if branch.endswith(f".{members[0]}"))
    return [name for name in names if tree.has(*(f"{name}.{member}" for member in members))]


def look_up(keys: Column, values: Column, wanted: Column) -> Column:
    """The first value of each wanted key; -1 where there is none."""
    if len(keys) == 0:
        return np.full(len(wanted), -1)
    order = np.argsort(keys, kind="stable")
    places = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    return np.where(keys[places] == wanted, values[places], -1)


class Edm4hepReader(Reader):
    """An object is known by one number: its collection's id, and below that its index in 31 bits."""

    def __init__(self, file: RootFile) -> None:
        tree = self._tree = file.trees["events"]
        self.files = [file.path]
        podio.name_relations(tree)
        self._ids, self._encodings = podio.collection_ids(file), podio.encodings(file)
        self._simulated = owners_of(tree, "pathLength", "cellID", "position.x")
        self._measured = [name for error in ("eDepError", "edepError") for name in owners_of(tree, error, "position.x")]
        self._particles = min(
            owners_of(tree, "generatorStatus", "PDG"), key=lambda name: (name != "MCParticles", len(name)), default=""
        )
        self._tracks = [n for n in owners_of(tree, "trackStates_begin") if tree.has(f"_{n}_trackerHits.index")]
        self._links = next(filter(None, (self._links_by(*ends) for ends in LINK_ENDS)), [])
        self._encoding = cache(self._find_encoding)
        self.has_particles = bool(self._particles)
        if not self._simulated and not self._measured:
            raise ConversionError(f"{file.path}: this EDM4hep file has no tracker hits, neither measured nor simulated")
        if not self._simulated and not any(self._first_values(f"{name}.cellID").any() for name in self._measured):
            raise ConversionError(
                f"{file.path}: no tracker hit has a cellID, and so none has a layer. Delphes writes such files, "
                "with only the ends of each track; TrackLens needs the hits of a full simulation"
            )
        numbers = tree.whole("EventHeader.eventNumber") if tree.has("EventHeader.eventNumber") else np.zeros(0)
        if len(numbers) != tree.entries or len(set(numbers)) != tree.entries:
            numbers = np.arange(tree.entries)
        self._entries = {name: i for i, name in enumerate(f"event{number:09}" for number in numbers)}
        self.events = {name: Listed() for name in self._entries}

    def _links_by(self, near: str, far: str) -> list[tuple[str, str, str]]:
        """The two relations and the name of each collection of links whose `far` end is a simulated hit."""
        links = [(f"_{name}_{near}", f"_{name}_{far}", name) for name in owners_of(self._tree, "weight")]
        return [
            link for link in links if self._tree.has(f"{link[1]}.index") and self._targeted(link[1], self._simulated)
        ]

    def _first_values(self, branch: str) -> Column:
        """Of the first events that have any."""
        return next((values for values in self._tree.chunks(branch, 100) if len(values) > 0), np.zeros(0, np.int64))

    def _targeted(self, relation: str, collections: Sequence[str]) -> list[str]:
        ids = set((self._first_values(f"{relation}.collectionID").astype(np.int64) & 0xFFFFFFFF).tolist())
        return [name for name in collections if self._ids.get(name) in ids]

    def collections(self, wanted: Sequence[str]) -> dict[str, bool]:
        """By default the pixels' measured hits, unless only their simulated ones have truth."""
        kinds = [self._measured, self._simulated] if self._links else [self._simulated, self._measured]
        pixels = [[name for name in kind if PIXEL_NAMES.search(name)] for kind in kinds]
        usual = next(names for names in pixels + kinds if names)
        usual = [name for name in usual if not any(name != other and name.startswith(other) for other in usual)]
        return self.choose(self._measured + self._simulated, usual, [n for n in wanted if n not in self._tracks])

    def _chosen(self, wanted: Sequence[str]) -> list[str]:
        return [name for name, is_used in self.collections(wanted).items() if is_used]

    def _get(self, collection: str, member: str, entry: int) -> Column:
        return self._tree.values(f"{collection}.{member}", entry, entry + 1)

    def _objects(self, collections: Sequence[str], entry: int) -> Column:
        sizes = {name: len(self._get(name, "cellID", entry)) for name in collections}
        ranges = [(self._ids.get(name, 0) << 31) + np.arange(size) for name, size in sizes.items()]
        return np.concatenate([np.zeros(0, np.int64), *ranges])

    def _targets(self, relation: str, entry: int) -> Column:
        ids = self._get(relation, "collectionID", entry).astype(np.int64) & 0xFFFFFFFF
        indices = self._get(relation, "index", entry)
        return np.where(indices < 0, -1, (ids << 31) + indices)

    def _simulated_of(self, hits: Column, entry: int) -> Column:
        """The simulated hit of the largest weight for each of these, which may be one itself; or -1."""
        known = [self._ids.get(name, 0) for name in self._simulated]
        measured, simulated, weights = [hits], [hits], [np.zeros(len(hits))]
        for near, far, name in self._links:
            measured.append(self._targets(near, entry))
            simulated.append(self._targets(far, entry))
            weights.append(self._get(name, "weight", entry))
        order = np.argsort(-np.concatenate(weights), kind="stable")
        order = order[np.isin(np.concatenate(simulated)[order] >> 31, known)]
        for name in self._measured:  # the links of EDM4eic start at a hit's raw hit
            if self._tree.has(f"_{name}_rawHit.index"):
                raw = look_up(self._objects([name], entry), self._targets(f"_{name}_rawHit", entry), hits)
                hits = np.where(raw < 0, hits, raw)
        return look_up(np.concatenate(measured)[order], np.concatenate(simulated)[order], hits)

    def _owners(self, hits: Column, entry: int) -> Column:
        """A particle's id is its index plus 1, and 0 is noise."""
        simulated = self._simulated_of(hits, entry)
        owners = np.zeros(len(hits), np.int64)
        for name in self._simulated:
            relation = next(
                (r for r in (f"_{name}_particle", f"_{name}_MCParticle") if self._tree.has(f"{r}.index")), ""
            )
            if relation and np.any(own := simulated >> 31 == self._ids.get(name, 0)):
                rows = simulated[own] & 0x7FFFFFFF
                particles = self._targets(relation, entry)[rows]
                is_known = particles >> 31 == self._ids.get(self._particles)
                if self._tree.has(f"{name}.quality"):
                    is_known &= self._get(name, "quality", entry)[rows] & PRODUCED_BY_SECONDARY == 0
                owners[own] = np.where(is_known, (particles & 0x7FFFFFFF) + 1, 0)
        return owners

    def _stand_ins(self, collection: str) -> Iterator[list[str]]:
        """A digitiser copies the cellID of a simulated hit, and may leave out the encoding. Likeliest first."""
        yield [collection]
        links = [link for link in self._links if self._targeted(link[0], [collection])]
        yield [name for link in links for name in self._targeted(link[1], self._simulated)]
        others = self._measured + self._simulated
        yield [name for name in others if PIXEL_NAMES.search(name) and PIXEL_NAMES.search(collection)]
        yield others

    def _find_encoding(self, collection: str) -> str | None:
        known: list[str] = []
        for names in self._stand_ins(collection):
            known = [self._encodings[name] for name in names if name in self._encodings]
            if len({podio.bit_fields(encoding).get("layer") for encoding in known}) == 1:
                return known[0]
        if known:
            raise ConversionError(
                f"{self.files[0]}: the metadata have no {collection}__CellIDEncoding, and the other collections differ "
                "in theirs, so its layers are unknown. --collections can name simulated hits instead"
            )
        return None

    def _fields(self, collection: str) -> dict[str, tuple[int, int]]:
        return podio.bit_fields((self._encoding(collection) or USUAL_ENCODING).replace("subdet", "system"))

    def _errors(self, name: str, x: Column, y: Column, entry: int) -> tuple[Column, Column]:
        """Along φ and across it; 0 where the hit has none."""
        if self._tree.has(f"{name}.du"):
            du, dv, theta, phi = (self._get(name, member, entry) for member in ("du", "dv", "u.a", "u.b"))
            theta_v, phi_v = self._get(name, "v.a", entry), self._get(name, "v.b", entry)
            at = np.arctan2(y, x)
            u_is_along = np.abs(np.sin(theta) * np.sin(phi - at)) >= np.abs(np.sin(theta_v) * np.sin(phi_v - at))
            return np.where(u_is_along, du, dv), np.where(u_is_along, dv, du)
        for member in ("covMatrix.values", "covMatrix"):
            if self._tree.has(f"{name}.{member}"):
                xx, xy, yy, zx, yz, zz = self._get(name, member, entry).reshape(-1, 6).T
                return errors_of(x, y, [xx, xy, yy, yz, zz, zx])
        return np.zeros(len(x), np.float32), np.zeros(len(x), np.float32)

    def _hits(self, name: str, place: int, entry: int) -> Table:
        """Collections may share a system, so the volume is the system plus 100 for each collection before."""
        cells, fields = self._get(name, "cellID", entry), self._fields(name)
        x, y, z = (self._get(name, f"position.{axis}", entry) for axis in "xyz")
        system, layer = (
            podio.decode(cells, fields[f]) if f in fields else 0 * x.astype(int) for f in ("system", "layer")
        )
        sigma_u, sigma_v = self._errors(name, x, y, entry)
        table = {"x_mm": x, "y_mm": y, "z_mm": z, "volume_id": 100 * place + system, "layer_id": layer}
        return table | {"sigma_u_mm": sigma_u, "sigma_v_mm": sigma_v}

    def read(self, name: str, wanted: Sequence[str], with_truth: bool) -> Event:
        entry, chosen = self._entries[name], self._chosen(wanted)
        parts = [self._hits(collection, place, entry) for place, collection in enumerate(chosen)]
        hits = {title: np.concatenate([part[title] for part in parts]) for title in parts[0]}
        for title in ("sigma_u_mm", "sigma_v_mm"):
            if np.any((sigmas := hits.pop(title)) > 0):
                hits[title] = blank_unless(sigmas > 0, sigmas)
        event = Event({"hits": hits})
        flat = [collection for collection in chosen if "layer" not in self._fields(collection)]
        event.notes += [
            f"The cellID of {collection} has no field layer, so all its hits are in one" for collection in flat
        ]
        if not all(map(self._encoding, chosen)):
            event.notes.append(
                f"{self.files[0]} states no cellID encoding that can be read; the layers assume {USUAL_ENCODING}"
            )
        if not with_truth or not self._particles:
            return event
        if not self._ids or not (self._links or set(chosen) <= set(self._simulated)):
            event.notes.append(f"{self.files[0]} has no links from {', '.join(chosen)} to the particles")
            return event
        hits["particle_id"] = self._owners(self._objects(chosen, entry), entry)
        members = {"particle_type": "PDG", "q": "charge"} | {f"v{axis}_mm": f"vertex.{axis}" for axis in "xyz"}
        members |= {f"p{axis}": f"momentum.{axis}" for axis in "xyz"}
        particles = {title: self._get(self._particles, member, entry) for title, member in members.items()}
        event.tables["particles"] = {"particle_id": np.arange(1, len(particles["q"]) + 1)} | particles
        return event

    def tracks_name(self, wanted: Sequence[str]) -> str:
        """The one that is named, or else the last of the chain: refitted tracks before others, and seeds last."""
        ranks = {
            name: (name not in wanted, "seed" in name.lower(), "refit" not in name.lower()) for name in self._tracks
        }
        return min(ranks, key=ranks.__getitem__, default="") if self._ids else ""

    def tracks(self, name: str, wanted: Sequence[str]) -> Event:
        entry, chosen, tracks = self._entries[name], self._chosen(wanted), self.tracks_name(wanted)
        own, on_tracks = self._objects(chosen, entry), self._targets(f"_{tracks}_trackerHits", entry)
        ids = look_up(own, np.arange(1, len(own) + 1), on_tracks)
        if set(chosen) & set(self._simulated):
            ids = np.maximum(ids, look_up(own, np.arange(1, len(own) + 1), self._simulated_of(on_tracks, entry)))
        counts = self._get(tracks, "trackerHits_end", entry) - self._get(tracks, "trackerHits_begin", entry)
        table = {"hit_ids": id_lists(ids, counts.astype(np.int64))} | self._parameters(tracks, entry)
        return Event({"tracks": table}, [f"{tracks} are matched by their hits in {', '.join(chosen)} alone"])

    def _parameters(self, tracks: str, entry: int) -> Table:
        """From the state at the interaction point, if that is given about the origin. D0 is -TIP."""
        members = ("location", "D0", "phi", "omega", "Z0", "tanLambda", *(f"referencePoint.{axis}" for axis in "xyz"))
        location, d0, phi, omega, z0, slope, *point = (self._get(f"_{tracks}_trackStates", m, entry) for m in members)
        suitable = np.flatnonzero((location == AT_INTERACTION_POINT) & ~np.any(point, axis=0))
        if len(suitable) == 0:
            return {}
        begin, end = self._get(tracks, "trackStates_begin", entry), self._get(tracks, "trackStates_end", entry)
        states = suitable[np.minimum(np.searchsorted(suitable, begin), len(suitable) - 1)]
        columns = {"phi": phi, "perigee_tip_mm": -d0, "perigee_zip_mm": z0, "cot_theta": slope, "curvature": 10 * omega}
        return {title: blank_unless((begin <= states) & (states < end), c[states]) for title, c in columns.items()}
