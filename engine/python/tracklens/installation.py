"""Where the programs, the importers and the bundled events of this installation are."""

import os
from pathlib import Path

from . import _engine

PREFIX = Path(os.path.abspath(_engine.__file__)).parents[4]  # above lib/python3.N/site-packages/tracklens
_engine.set_prefix(PREFIX)
