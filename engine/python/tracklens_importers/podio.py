"""What a podio file says about its collections. Its layout has changed with the versions, and with the kind of tree."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from .tables import Column, ConversionError
from .trees import RootFile, Tree

NUMBERED = {  # by a member that tells the type
    "pathLength": {"#0": "particle"},
    "weight": {"#0": "from", "#1": "to"},
    "trackStates_begin": {"#0": "trackerHits", "_1": "trackStates"},
}


def collection_ids(file: RootFile) -> dict[str, int]:
    """By name. A relation names its target by this id and an index."""
    tree = file.trees.get("podio_metadata") or file.trees.get("metadata")
    found: dict[str, Any] = {}
    for branch in ("events___idTable", "events_collectionNames", "events___CollectionTypeInfo", "CollectionIDs"):
        if tree and tree.has(branch):
            value = tree.first(branch)
            if isinstance(value, list) and value and isinstance(value[0], dict):
                value = {key: [record[key] for record in value] for key in value[0]}
            found |= value if isinstance(value, dict) else {branch: value}
        names = [value for key, value in found.items() if re.search(r"(^|[._])(names?|collectionNames)$", key)]
        ids = [value for key, value in found.items() if re.search(r"(collectionIDs?|idTable)$", key)]
        if names and ids:
            return {name: number & 0xFFFFFFFF for name, number in zip(names[0], ids[0], strict=True)}
    return {}


def encodings(file: RootFile) -> dict[str, str]:
    """The layout of cellID, by the name of the collection."""
    tree = file.trees.get("metadata")
    for keys, values in (("GPStringKeys", "GPStringValues"), ("_stringMap.first", "_stringMap.second")):
        if tree and tree.entries > 0 and tree.has(keys, values):
            with suppress(ConversionError):  # uproot cannot read every layout of a map; the reader says what it assumes
                pairs = zip(tree.first(keys), tree.first(values), strict=True)
                return {key.rpartition("__")[0]: v[0] for key, v in pairs if v and "__CellIDEncoding" in key}
    return {}


def name_relations(tree: Tree) -> None:
    """Before podio 0.17, the branches of a collection's relations and vectors had numbers in place of names."""
    for branch, key in list(tree.branches.items()):
        if match := re.fullmatch(r"([^.#]+)([#_]\d)(\..+)", branch):
            for member, names in NUMBERED.items():
                if match[2] in names and tree.has(f"{match[1]}.{member}"):
                    tree.branches[f"_{match[1]}_{names[match[2]]}{match[3]}"] = key


def bit_fields(encoding: str) -> dict[str, tuple[int, int]]:
    """Offset and width, from NAME:WIDTH or NAME:OFFSET:WIDTH with commas between. A negative width means a sign."""
    fields = {}
    offset = 0
    for part in encoding.split(","):
        if not (match := re.fullmatch(r"\s*(\w+)\s*(?::\s*(\d+)\s*)?:\s*(-?\d+)\s*", part)):
            raise ConversionError(f"the cellID encoding '{encoding}' is not a list of NAME:WIDTH or NAME:OFFSET:WIDTH")
        offset = int(match[2] or offset)
        fields[match[1].lower()] = (offset, int(match[3]))
        offset += abs(int(match[3]))
    return fields


def decode(cell_ids: Column, field: tuple[int, int]) -> Column:
    offset, width = field[0], abs(field[1])
    values: Column = (cell_ids.astype(np.uint64) >> np.uint64(offset) & np.uint64((1 << width) - 1)).astype(np.int64)
    return values - (values >> (width - 1) << width) if field[1] < 0 else values
