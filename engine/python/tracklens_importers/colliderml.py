"""Hits in Parquet with their companions: the tables of ColliderML, or any with the columns of our CSV files."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import numpy as np

from .parquet import ParquetFile
from .tables import ConversionError, Event, Listed, Reader, Table, blank_unless, id_lists

PERIGEE = ("d0", "z0", "phi", "theta", "qop")


def role_of(file: ParquetFile) -> str:
    """By its columns; empty for others, such as a calorimeter's hits."""
    if file.find("x", "tx") and file.find("layerid", "layer", "layerindex", "layernumber", "geometryid", "geometryid1"):
        return "hits"
    if file.find("hitids") or (file.find("hitid") and file.find("trackid")):
        return "tracks"
    if file.find("px") and file.find("vx"):
        return "particles"
    return "truth" if file.find("hitid") and file.find("particleid") else ""


def name_of(key: tuple[Any, ...], stem: str) -> str:
    parts = [int(part) if isinstance(part, float) and part.is_integer() else part for part in key]
    if len(parts) == 1 and isinstance(parts[0], int):
        return f"event{parts[0]:09}"
    return "-".join([stem, *(quote(str(part), safe=" ") for part in parts)])


class ParquetReader(Reader):
    def __init__(self, hits: ParquetFile, companions: dict[str, ParquetFile]) -> None:
        self.files = [hits.path, *(file.path for file in companions.values())]
        self._hits, self._companions = hits, companions
        self.has_particles = "particles" in companions
        stem = hits.path.stem.removesuffix("-hits")
        keys = list(hits.spans) if hits.has_lists else sorted(hits.spans)  # rows of lists are slow to read out of order
        self._keys = {name_of(key, stem): key for key in keys}
        self.events = {name: Listed(max(hits.spans[key].rows, 1)) for name, key in self._keys.items()}

    def collections(self, wanted: Sequence[str]) -> dict[str, bool]:
        return self.choose(["hits"], ["hits"], wanted)

    def _table(self, file: ParquetFile, name: str) -> Table:
        key = self._keys[name]
        if len(self._keys) == len(file.spans) == 1 and () in (key, *file.spans):
            key = next(iter(file.spans))
        if key not in file.spans and (file.has_lists or role_of(file) != "tracks" or () in file.spans):
            raise ConversionError(f"{file.path}: there is no row of {name}, which {self._hits.path.name} has")
        return file.read(key)

    def read(self, name: str, wanted: Sequence[str], with_truth: bool) -> Event:
        hits = self._table(self._hits, name)
        if "surface_id" in hits and not self._hits.find("moduleid", "module"):
            hits["module_id"] = hits.pop("surface_id")
        roles = [role for role in ("truth", "particles") if with_truth and role in self._companions]
        return Event({"hits": hits} | {role: self._table(self._companions[role], name) for role in roles})

    def tracks_name(self, wanted: Sequence[str]) -> str:
        file = self._companions.get("tracks")
        return "" if not file else "ACTS" if "majority_particle_id" in file.types else file.path.stem

    def tracks(self, name: str, wanted: Sequence[str]) -> Event:
        return self.tracks_in(self._companions["tracks"], name)

    def tracks_in(self, file: ParquetFile, name: str) -> Event:
        """Lists of hits count rows from 0, unless the hits have ids. d0 is -TIP, about the origin."""
        table = self._table(file, name)
        if not (title := file.find("hitids")):
            return Event({"tracks": table})
        lists = table.pop(title)
        ids = lists.flatten().to_numpy().astype(np.int64) + (0 if self._hits.find("hitid") else 1)
        tracks = {"hit_ids": id_lists(ids, lists.value_lengths().fill_null(0).to_numpy())}
        if not all(name in table for name in PERIGEE):
            return Event({"tracks": tracks | table})
        d0, z0, phi, theta, qop = (table[name].to_numpy(zero_copy_only=False) for name in PERIGEE)
        columns = {"phi": phi, "perigee_tip_mm": -d0, "perigee_zip_mm": z0}
        columns |= {"cot_theta": 1 / np.tan(theta), "q_over_pt": qop / np.sin(theta)}
        return Event({"tracks": tracks | {title: blank_unless(qop != 0, column) for title, column in columns.items()}})
