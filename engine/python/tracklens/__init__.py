"""Reconstructs tracks and vertices from the hits of a pixel detector, and tells why a particle was lost.

    sample = tracklens.open("events/")
    result = tracklens.reconstruct(sample[0], preset="cms-best", set={"ptCut": 0.7})
    result.tracks["pt_gev"]
    tracklens.validate(sample)["efficiency"]

Keyword options are those of tracklens-cli, with _ for -: beam_spot=(0.1, 0, 0) is --beam-spot 0.1 0 0.
Results are in cm, GeV and radians.
"""

from ._engine import Error
from ._engine import version as __version__
from .analysis import Figures, conditions, explain, scan, table, train, validate
from .events import Event, Sample, open, samples
from .notes import FindingWarning
from .results import Result, import_tracks, reconstruct
from .tables import Table
from .vertices import Vertices, find_vertices
from .window import Picture, picture, show

__all__ = [
    "Error",
    "Event",
    "Figures",
    "FindingWarning",
    "Picture",
    "Result",
    "Sample",
    "Table",
    "Vertices",
    "__version__",
    "conditions",
    "explain",
    "find_vertices",
    "import_tracks",
    "open",
    "picture",
    "reconstruct",
    "samples",
    "scan",
    "show",
    "table",
    "train",
    "validate",
]
