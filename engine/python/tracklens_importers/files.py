"""Tells what a file holds, and finds its companions."""

import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .tables import ConversionError, Reader

if TYPE_CHECKING:
    from .trees import Tree

ENDINGS = (".root", ".parquet", ".parq", ".pq")
ROLE_WORDS = re.compile(
    r"(?<![a-z])((sim)?hits|tracker|space_?points?|particles|initial|simulat(ed|ion)|generated|fatras|truth|reco|tracks)"
    r"(?![a-z])|[\W_]"
)
TELLING_NAME = re.compile("hits|space|particles", re.IGNORECASE)
FEW_FILES = 6  # among no more, or no more with telling names, companions need not be named alike


def natural(path: Path) -> str:
    """Orders 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def without_role(path: Path) -> str:
    return ROLE_WORDS.sub("", path.stem.lower())


class Listing:
    """The ROOT and Parquet files of a folder, which may have thousands."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        paths = (folder / name for name in names if name.lower().endswith(ENDINGS) and not name.startswith("."))
        self.paths = sorted((path for path in paths if not path.is_dir()), key=natural)
        usable = [path for path in self.paths if "final" not in path.name]
        self.alike: dict[str, list[Path]] = {}
        for path in sorted(usable, key=lambda path: ("simulat" not in path.name, "initial" not in path.name)):
            self.alike.setdefault(without_role(path), []).append(path)
        telling = usable if len(usable) <= FEW_FILES else [path for path in usable if TELLING_NAME.search(path.name)]
        self.few = telling if len(telling) <= FEW_FILES else []


kept_listing = lru_cache(maxsize=4)(Listing)


def listing_of(folder: Path) -> Listing:
    """The same object comes back for as long as no file comes or goes."""
    return kept_listing(folder, tuple(os.listdir(folder)))


def stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class File:
    """`parts` are its trees or its table, by role: hits, spacepoints, particles, truth, tracks, ntuple or edm4hep."""

    def __init__(self, path: Path, renamings: Sequence[str]) -> None:
        self.path = path
        self.parts: dict[str, Any] = {}
        with path.open("rb") as stream:
            start = stream.read(4)
        self.is_root = start == b"root"
        if self.is_root:
            self._open_root()
        elif start == b"PAR1":
            from . import colliderml, parquet

            self.table = parquet.ParquetFile(path, renamings)
            self.parts[colliderml.role_of(self.table)] = self.table
            self.contents = f"its columns are {', '.join(self.table.types)}"
        else:
            raise ConversionError(
                f"{path}: this is neither a ROOT nor a Parquet file{'' if start else ': it is empty'}"
            )

    def _open_root(self) -> None:
        from . import acts, cmssw, trees  # uproot takes a while to load, and Parquet does without

        self.root = trees.RootFile(self.path)
        self.contents = f"its trees are {', '.join(self.root.trees)}" if self.root.trees else "it has no tree"
        events = self.root.trees.get("events")
        if events and any(branch.endswith((".cellID", ".generatorStatus")) for branch in events.branches):
            self.parts["edm4hep"] = self.root
        elif ntuples := self.root.having(cmssw.KEY_BRANCH):
            self.parts["ntuple"] = ntuples
        else:
            kinds = {"hits": acts.HIT_BRANCHES, "spacepoints": acts.POINT_BRANCHES, "particles": acts.PARTICLE_BRANCHES}
            for role, branches in kinds.items():
                found: list[Tree] = self.root.having(*branches)
                if len(found) > 1:
                    raise ConversionError(f"{self.path}: several trees hold {role}; {self.contents}")
                if found:
                    self.parts[role] = found[0]

    def refusal(self) -> ConversionError:
        if not self.is_root:
            return ConversionError(f"{self.path}: this Parquet file has no hits (x, y, z, layer); {self.contents}")
        return ConversionError(
            f"{self.path}: this is a ROOT file, in which TrackLens reads no hits; {self.contents}. It reads EDM4hep, "
            "the hits and space points of ACTS, and a trackingNtuple that was written with includeAllHits (pix_x)"
        )


@lru_cache(maxsize=2 * FEW_FILES)
def opened(path: Path, renamings: tuple[str, ...], _stamp: tuple[int, ...]) -> File:
    return File(path, renamings)


class Finder:
    """`named` are files that the user has given together, which belong together whatever their names."""

    def __init__(self, renamings: Sequence[str] = (), named: Sequence[Path] = ()) -> None:
        self._renamings = tuple(renamings)
        self._named = named
        self._listing = cache(listing_of)

    def open(self, path: Path) -> File:
        return opened(path, self._renamings, stamp(path))

    def _holding(self, role: str, paths: Sequence[Path], like: File, lenient: bool = False) -> list[File]:
        files = []
        for path in paths:
            try:
                files.append(self.open(path))
            except (ConversionError, OSError):
                if not lenient and role[:5] in path.name.lower():  # it would have been the companion
                    raise
        return [file for file in files if role in file.parts and file.is_root == like.is_root]

    def companion(self, file: File, role: str) -> File | None:
        """The file of that role whose name differs only in the words for roles, here or in ColliderML's folders."""
        if role in file.parts:
            return file
        if (
            len(named := self._holding(role, self._named, file)) == 1
            and len(self._holding("hits", self._named, file)) < 2
        ):
            return named[0]
        if self._named and role == "spacepoints" and not named:  # whoever converts a file of hits wants those
            return None
        path, listing = file.path, self._listing(file.path.parent)
        alike = [other for other in listing.alike.get(without_role(path), []) if other != path]
        if found := self._holding(role, alike + in_other_folders(path, role), file):
            return found[0]
        siblings = [other for other in listing.few if other != path]
        if len(found := self._holding(role, siblings, file, True)) == 1:
            return found[0] if len(self._holding("hits", [path, *siblings], file, True)) == 1 else None
        return None

    def hits_file(self, file: File) -> File | None:
        """The file that stands for the events of this one."""
        if file.parts.keys() & {"ntuple", "edm4hep"}:
            return file
        if not any(file.parts):
            return None
        return self.companion(file, "hits") or (self.companion(file, "spacepoints") if file.is_root else None)

    def reader(self, path: Path) -> Reader:
        named = self.open(path)
        if not named.is_root and "" in named.parts and named.table.find("x", "y", "z"):
            file: File | None = named  # the programs tell which column it lacks, and how to name it
        else:
            file = self.hits_file(named)
        if not file:
            raise named.refusal()
        if "edm4hep" in file.parts:
            from .edm4hep import Edm4hepReader

            return Edm4hepReader(file.root)
        if "ntuple" in file.parts:
            from .cmssw import NtupleReader

            return NtupleReader(file.path, file.parts["ntuple"])
        roles = ("hits", "spacepoints", "particles") if file.is_root else ("truth", "particles", "tracks")
        found = {role: other for role in roles if (other := self.companion(file, role))}
        if file.is_root:
            from .acts import ActsReader

            paths = list(dict.fromkeys([file.path, *(other.path for other in found.values())]))
            return ActsReader(paths, *(found[role].parts[role] if role in found else None for role in roles))
        from .colliderml import ParquetReader

        return ParquetReader(file.table, {role: other.table for role, other in found.items()})

    def hits_files_in(self, folder: Path) -> tuple[list[Path], list[Path]]:
        """Those that stand for the folder's events, and those that cannot be opened."""
        paths = listing_of(folder).paths
        paths = paths or [path for sub in sorted(folder.glob("*tracker_hits/")) for path in listing_of(sub).paths]
        good, bad, refusals = [], [], []
        for path in paths:
            try:
                file = self.open(path)
                if self.hits_file(file) is file:
                    good.append(path)
                else:
                    refusals.append(file.refusal())
            except (ConversionError, OSError) as error:
                bad.append(path)
                refusals.insert(0, ConversionError(str(error)))
        if not good:
            raise refusals[0] if refusals else ConversionError(f"{folder}: there is no ROOT or Parquet file here")
        return good, bad


def in_other_folders(path: Path, role: str) -> list[Path]:
    """ColliderML keeps each table in a folder that is named after it, some below `reco` and some below `truth`."""
    parts = path.parts[-3:]
    tail = re.sub("tracker_hits|particles|tracks", "tracker_hits" if role == "hits" else role, "/".join(parts))
    level = "truth" if role == "particles" else "reco"
    tails = dict.fromkeys([tail, re.sub(r"(?<![a-z])(reco|truth)(?![a-z])", level, tail)])
    return [other for tail in tails if (other := Path(*path.parts[:-3], tail)) != path and other.is_file()]
