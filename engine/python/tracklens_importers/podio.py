"""What a podio file says about its collections. Its layout has changed with the versions, and with the kind of tree."""

import re
from typing import Any

import numpy as np

from .tables import Column, ConversionError
from .trees import RootFile


def collection_ids(file: RootFile) -> dict[str, int]:
    """By name. A relation names its target by this id and an index."""
    tree = file.trees.get("podio_metadata")
    found: dict[str, Any] = {}
    for branch in ("events___idTable", "events_collectionNames", "events___CollectionTypeInfo"):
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
            pairs = zip(tree.first(keys), tree.first(values), strict=True)
            return {key.rpartition("__")[0]: texts[0] for key, texts in pairs if texts and "__CellIDEncoding" in key}
    return {}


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
