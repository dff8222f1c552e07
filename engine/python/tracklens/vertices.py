"""The vertex finder by itself."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from .options import texts_of

COLUMNS = ("vertex", "z_cm", "sigma_z_cm", "chi2", "ndof", "sum_pt2", "tracks")


class Vertices(dict[str, NDArray[Any]]):
    """A table with a row for each vertex, in descending order of Σ pT²."""

    of_track: NDArray[np.int64]
    """For each track its vertex, or -1."""


def find_vertices(
    z_cm: ArrayLike,
    sigma_z_cm: ArrayLike,
    pt_gev: ArrayLike,
    *,
    tip_significance: ArrayLike = 0,
    sigma_inv_pt: ArrayLike = 0,
    set: Mapping[str, Any] | None = None,
) -> Vertices:
    """The vertices of anyone's tracks, from each one's z at the beam, its error and its pT. One number serves for all.

    `tip_significance` (the distance from the beam over its error) and `sigma_inv_pt` (1/GeV) help, where known.
    It fits a mixture of vertices to the tracks of any pT. `set` changes the parameters that start with "vertex.".
    """
    arrays = [np.asarray(each, np.float32) for each in (z_cm, sigma_z_cm, pt_gev, tip_significance, sigma_inv_pt)]
    if arrays[0].ndim != 1 or any(array.shape not in ((), arrays[0].shape) for array in arrays):
        raise _engine.Error(f"the tracks need arrays of one dimension and one length, not {[a.shape for a in arrays]}")
    assignments = texts_of({"vertex.useMixture": True, "vertex.PtMin": 0}) + texts_of(set)
    columns, of_track = _engine.find_vertices(np.column_stack(np.broadcast_arrays(*arrays)), assignments)
    vertices = Vertices({key: columns[key][0] for key in COLUMNS})
    vertices.of_track = of_track
    return vertices
