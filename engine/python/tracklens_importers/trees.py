"""TTrees and RNTuples, read through uproot in blocks of entries."""

import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import uproot

from .tables import Column, ConversionError, Table, reading

BLOCK_BYTES = 32 << 20  # of all branches. A call to uproot costs a millisecond, however few entries it reads.


@dataclass
class Block:
    start: int
    stop: int
    offsets: list[Column]  # for each level of lists
    values: Column


class Tree:
    """A member of a collection is named COLLECTION.MEMBER, in either kind of tree."""

    def __init__(self, tree: Any, name: str) -> None:
        self.name = name
        self.entries: int = tree.num_entries
        self._tree = tree
        self._blocks: dict[str, Block] = {}
        unpacked_bytes = tree.member("fTotBytes", none_if_missing=True) or 1
        self._block_size = max(1, int(BLOCK_BYTES * self.entries // unpacked_bytes))

    @cached_property
    def branches(self) -> dict[str, str]:
        """uproot's keys, by our names."""
        with reading(self.name, "ROOT"):
            if not hasattr(self._tree, "field_records"):
                return {key.rpartition("/")[2].partition("[")[0]: key for key in self._tree.keys()}  # noqa: SIM118
            paths: list[list[str]] = []  # keys() takes a time that grows as the square of an RNTuple's fields
            for number, field in enumerate(self._tree.field_records):
                above = [] if field.parent_field_id == number else paths[field.parent_field_id]
                paths.append(above if field.field_name.startswith(("_0", ":")) else [*above, field.field_name])
            return {key: key for key in map(".".join, paths)}

    def has(self, *branches: str) -> bool:
        return all(branch in self.branches for branch in branches)

    def first(self, branch: str) -> Any:
        """The first entry, as lists and dicts."""
        with reading(self.name, "ROOT"):
            return self._tree[self.branches[branch]].array(entry_stop=1).tolist()[0]

    def values(self, branch: str, start: int, stop: int) -> Column:
        """Of these entries, in one row."""
        block = self._block(branch, start, stop)
        start, stop = start - block.start, stop - block.start
        for offsets in block.offsets:
            start, stop = offsets[start], offsets[stop]
        return block.values[start:stop]

    def entry(self, branches: Sequence[str], number: int) -> Table:
        return {branch: self.values(branch, number, number + 1) for branch in branches}

    def counts(self, branch: str, number: int) -> Column:
        """The lengths of the inner lists of one entry."""
        block = self._block(branch, number, number + 1)
        outer, inner = block.offsets
        return np.diff(inner[outer[number - block.start] : outer[number - block.start + 1] + 1])

    def chunks(self, branch: str, most: int = 1 << 20) -> Iterator[Column]:
        size = min(self._block_size, most)
        for start in range(0, self.entries, size):
            yield self.values(branch, start, min(start + size, self.entries))

    def whole(self, branch: str) -> Column:
        return self.values(branch, 0, self.entries)

    def _block(self, branch: str, start: int, stop: int) -> Block:
        if (block := self._blocks.get(branch)) and block.start <= start and stop <= block.stop:
            return block
        if not self.has(branch):
            raise ConversionError(f"{self.name}: there is no branch {branch}")
        start, stop = self._widened(start, stop)
        with reading(self.name, "ROOT"):
            array = self._tree[self.branches[branch]].array(entry_start=start, entry_stop=stop)
            offsets = []
            while array.ndim > 1:
                offsets.append(np.concatenate([[0], np.cumsum(ak.to_numpy(ak.num(array, axis=1)))]))
                array = ak.flatten(array, axis=1)
            self._blocks[branch] = Block(start, stop, offsets, ak.to_numpy(array))
        return self._blocks[branch]

    def _widened(self, start: int, stop: int) -> tuple[int, int]:
        for cluster in getattr(self._tree, "cluster_summaries", []):  # an RNTuple is unpacked by whole clusters
            if cluster.num_first_entry <= start < cluster.num_first_entry + cluster.num_entries:
                return cluster.num_first_entry, max(stop, cluster.num_first_entry + cluster.num_entries)
        first = start - start % self._block_size
        return first, min(max(stop, first + self._block_size), self.entries)


class RootFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        stream = path.open("rb")  # uproot would take a name for a URL, and a colon in it for an object's path
        with reading(path, "ROOT"), ExitStack() as on_failure:
            file = uproot.open(on_failure.enter_context(stream), array_cache=None)
            weakref.finalize(file.file, on_failure.pop_all().close)  # a tree may outlive this object
            kinds = file.classnames(cycle=False)
            if any("Experimental" in kind for kind in kinds.values()):
                raise ConversionError(f"{path}: its RNTuples are of before ROOT 6.34, in a format that was given up")
            self.trees = {
                name: Tree(file[name], f"{path}:{name}")
                for name, kind in kinds.items()
                if kind in ("TTree", "TNtuple", "TNtupleD") or kind.endswith("RNTuple")
            }

    def having(self, *branches: str) -> list[Tree]:
        """Trees are recognised by their branches, as their names are the user's choice."""
        return [tree for tree in self.trees.values() if tree.has(*branches)]
