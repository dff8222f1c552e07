"""Tells the user what was assumed, and what speaks against it, once for each sample."""

import logging
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

logger = logging.getLogger("tracklens")


class FindingWarning(UserWarning):
    """Something in the data speaks against the field, the beam spot, the units or the preset in use."""


class NoteReporter:
    def __init__(self) -> None:
        self._reported: set[str] = set()

    def report(self, notes: Iterable[str], findings: Iterable[str] = ()) -> None:
        for note in notes:
            if note not in self._reported:
                self._reported.add(note)
                logger.warning("%s", note)
        for finding in findings:
            if finding not in self._reported:
                self._reported.add(finding)
                ours: Any = (str(Path(__file__).parent),)
                warnings.warn(finding, FindingWarning, stacklevel=1, skip_file_prefixes=ours)
