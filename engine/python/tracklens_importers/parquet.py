"""A Parquet table of events: one row for each with lists in it, as in ColliderML, or one row for each object."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from .spans import Span, spans_of
from .tables import ConversionError, Table, reading

BATCH_BYTES = 4 << 20
KEPT_BATCHES = 4  # threads ask for events slightly out of order, and a row group can only be read from its start
# As EventColumns::names of the CSV reader.
EVENT_TITLES = (
    *("eventid", "event", "eventnumber", "eventno", "eventnr", "eventnum", "eventindex", "ievent"),
    *("evt", "evtid", "evtno", "evtnr", "evtnum", "ievt"),
)
ABOVE_EVENT_TITLES = (("run", "runid", "runnumber"), ("lumi", "lumiblock", "luminosityblock"))
UNUSED_TITLES = {"true_x", "true_y", "true_z", "time", "cell_id", "detector", "mass", "energy", "parent_id"}


def plain(title: str) -> str:
    """Letter case, punctuation and a unit do not count, as in a CSV file."""
    return re.sub(r"[^a-z0-9]", "", re.sub(r"[\W_]+(um|mm|cm|m|mev|gev)\W*$", "", title.lower()))


def is_list(kind: Any) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def is_simple(kind: Any) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    numbers = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    return any(test(kind) for test in (*numbers, pa.types.is_string, pa.types.is_large_string))


class ParquetFile:
    """`renamings` are the texts of --column."""

    def __init__(self, path: Path, renamings: Sequence[str] = ()) -> None:
        self.path = path
        with reading(path, "Parquet"):
            self._file = pyarrow.parquet.ParquetFile(pa.OSFile(bytes(path)), buffer_size=1 << 20, pre_buffer=False)
            self.types = {field.name: field.type for field in self._file.schema_arrow}
        pairs = [pair.partition("=") for text in renamings for pair in text.split(",") if pair]
        renamed = {plain(title): plain(name.rpartition(":")[2]) for name, _, title in pairs}
        self._titles = {plain(title): title for title in self.types if plain(title) not in renamed}
        self._titles |= {renamed[plain(title)]: title for title in self.types if plain(title) in renamed}
        self.has_lists = is_list(self.types.get(self.find("x", "tx", "px", "hitid", "hitids") or "", pa.null()))
        self.has_lists &= not self.find("hitids") or is_list(self.types[self._titles["hitids"]].value_type)
        keys = (
            [self.find(*titles) for titles in (*ABOVE_EVENT_TITLES, EVENT_TITLES)] if self.find(*EVENT_TITLES) else []
        )
        self._keys = [key for key in keys if key and is_simple(self.types[key])]
        self._columns = [
            title
            for title, kind in self.types.items()
            if title in self._keys
            or title == self.find("hitids")
            or self._is_read(title, kind, plain(title) in renamed)
        ]
        self._batches: deque[tuple[int, Any]] = deque(maxlen=KEPT_BATCHES)
        self._stream: Iterator[tuple[int, Any]] = iter(())

    def _is_read(self, title: str, kind: Any, is_renamed: bool) -> bool:
        if title in UNUSED_TITLES and not is_renamed:
            return False
        return is_list(kind) and is_simple(kind.value_type) if self.has_lists else is_simple(kind)

    def find(self, *names: str) -> str | None:
        """The title of the first column that goes by one of these plain names."""
        return next((self._titles[name] for name in names if name in self._titles), None)

    @cached_property
    def spans(self) -> dict[tuple[Any, ...], Span]:
        rows = self._file.metadata.num_rows
        if not self._keys:
            return (
                {(row,): Span(row, row + 1, 1) for row in range(rows)} if self.has_lists else {(): Span(0, rows, rows)}
            )
        with reading(self.path, "Parquet"):
            batches = self._file.iter_batches(1 << 20, columns=self._keys, use_threads=False)
            spans = spans_of([self._key_values(batch, key) for key in self._keys] for batch in batches)
        if self.has_lists and any(span.rows > 1 for span in spans.values()):
            raise ConversionError(f"{self.path}: two rows have the same {self._keys[-1]}")
        return spans

    def _key_values(self, batch: Any, key: str) -> Any:
        if batch[key].null_count > 0:
            raise ConversionError(f"{self.path}: a row names no event: its {key} is empty")
        return batch[key].to_numpy(zero_copy_only=False)

    def read(self, key: tuple[Any, ...]) -> Table:
        """The columns of one event, which has no rows if the file lacks it."""
        span = self.spans.get(key, Span(0, 0))
        parts = []
        with reading(self.path, "Parquet"):
            row = span.start
            while row < span.stop:
                first, batch = self._batch_with(row)
                part = batch.slice(row - first, span.stop - row)
                row += part.num_rows
                if span.is_mixed():
                    same = [
                        self._key_values(part, title) == value for title, value in zip(self._keys, key, strict=True)
                    ]
                    part = part.filter(np.all(same, axis=0))
                parts.append(part)
            empty = self._file.schema_arrow.empty_table().select(self._columns)
            table = pa.Table.from_batches(parts) if parts else empty
            columns = {title: table[title].combine_chunks() for title in self._columns}
            if not self.has_lists:
                return columns
            columns = {title: column.flatten() for title, column in columns.items() if title not in self._keys}
        if len({len(column) for column in columns.values()}) > 1:
            lengths = ", ".join(f"{title} {len(column)}" for title, column in columns.items())
            raise ConversionError(f"{self.path}: the lists of row {span.start} differ in length: {lengths}")
        return columns

    def _batch_with(self, row: int) -> tuple[int, Any]:
        for first, batch in self._batches:
            if first <= row < first + batch.num_rows:
                return first, batch
        group = int(np.searchsorted(self._group_starts, row, "right")) - 1
        if not self._batches or not self._group_starts[group] <= self._batches[-1][0] < row:
            self._stream = self._batches_of(group)
        try:
            while True:
                self._batches.append(next(self._stream))
                if row < self._batches[-1][0] + self._batches[-1][1].num_rows:
                    return self._batches[-1]
        except Exception:
            self._batches.clear()
            raise

    @cached_property
    def _group_starts(self) -> list[int]:
        sizes = [self._file.metadata.row_group(group).num_rows for group in range(self._file.num_row_groups)]
        return [0, *np.cumsum(sizes).tolist()]

    def _batches_of(self, group: int) -> Iterator[tuple[int, Any]]:
        """A row group can hold a thousand events, so it is never in memory at once."""
        facts = self._file.metadata.row_group(group)
        values = sum(facts.column(column).num_values for column in range(facts.num_columns))
        size = max(1, BATCH_BYTES * facts.num_rows // max(8 * values, 1))
        first = self._group_starts[group]
        for batch in self._file.iter_batches(size, row_groups=[group], columns=self._columns, use_threads=False):
            yield first, batch
            first += batch.num_rows
