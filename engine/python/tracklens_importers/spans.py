"""Where the events lie in a table that has a column to tell them apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .tables import Column


@dataclass
class Span:
    """Threads write events in any order, and other events may lie between the rows of one."""

    start: int
    stop: int
    rows: int = 0

    def is_mixed(self) -> bool:
        return self.rows < self.stop - self.start


def spans_of(chunks: Iterable[Sequence[Column]]) -> dict[tuple[Any, ...], Span]:
    """By the values of the event columns, which come in consecutive chunks of rows."""
    spans: dict[tuple[Any, ...], Span] = {}
    offset = 0
    for columns in chunks:
        size = len(columns[0])
        begins = np.ones(size, bool)
        begins[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
        starts = np.flatnonzero(begins)
        keys = zip(*(column[starts].tolist() for column in columns), strict=True)
        for key, start, stop in zip(keys, starts.tolist(), [*starts[1:].tolist(), size], strict=False):
            span = spans.setdefault(key, Span(offset + start, 0))
            span.stop = offset + stop
            span.rows += stop - start
        offset += size
    return spans
