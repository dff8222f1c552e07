"""Tables as dicts of NumPy arrays, and as the CSV texts that the engine reads and writes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import Error

Table = dict[str, NDArray[Any]]
"""Columns by name, fit for pandas.DataFrame. Each array owns its values."""


def joined(tables: Iterable[Table]) -> Table:
    parts = list(tables)
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]} if parts else {}


def csv_of(columns: Mapping[str, Any], what: str) -> bytes:
    """Numbers get the digits that read back exactly, and NaN an empty field."""
    import pyarrow as pa  # only now, as it takes a while to load
    import pyarrow.csv

    arrays = {str(key): np.asarray(columns[key]) for key in columns.keys()}  # noqa: SIM118 (a DataFrame will do)
    if len({array.shape for array in arrays.values()}) != 1 or any(array.ndim != 1 for array in arrays.values()):
        shapes = ", ".join(f"{key} {array.shape}" for key, array in arrays.items())
        raise Error(f"the {what} need arrays of one dimension and one length, and have {shapes or 'none'}")
    text = pa.BufferOutputStream()
    try:
        native = {key: array.astype(array.dtype.newbyteorder("="), copy=False) for key, array in arrays.items()}
        pyarrow.csv.write_csv(pa.table({key: pa.array(array, from_pandas=True) for key, array in native.items()}), text)
    except pa.ArrowException as error:
        raise Error(f"the {what} must be numbers or names: {error}") from error
    return bytes(text.getvalue())


def table_of(csv: str) -> Table:
    import pyarrow as pa
    import pyarrow.csv

    options = pyarrow.csv.ConvertOptions(column_types={"failure": pa.string()})
    read = pyarrow.csv.read_csv(pa.BufferReader(csv.encode()), convert_options=options)
    kinds = {pa.null(): np.float64, pa.string(): np.str_}
    return {key: np.array(read[key].to_numpy(), kinds.get(read[key].type)) for key in read.column_names}
