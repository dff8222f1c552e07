"""Keyword options, as the words of a command line. So the engine parses and checks them, once for all."""

import os
import threading
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from . import _engine

Options = Mapping[str, Any]

READING = ("detector", "units", "column", "collections", "mask", "shift")  # they take effect when an event is read
ENGINE = ("backend", "threads", "memory")
FILES = ("preset", "field", "detector")  # these may name one


def text_of(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(text_of, value))
    return str(value)


def texts_of(value: Any) -> list[str]:
    """Of an option that may be repeated: KEY=VALUE for each item of a mapping."""
    if isinstance(value, Mapping):
        return [f"{key}={text_of(each)}" for key, each in value.items()]
    return [] if value is None else [value] if isinstance(value, str) else [text_of(each) for each in value]


def words_of(options: Options) -> list[str]:
    words = []
    for key, value in options.items():
        option = "--" + key.replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            words.append(option)
        elif key == "beam_spot":
            words += [option, *map(text_of, value)]
        elif key in ("set", "column", "mask", "shift"):
            words += [f"{option}={text}" for text in texts_of(value)]
        else:
            words.append(f"{option}={text_of(value)}")
    return words


def with_whole_paths(options: Options) -> dict[str, Any]:
    """So that they hold in another working directory too."""
    return {key: os.path.abspath(value) if names_file(key, value) else value for key, value in options.items()}


def names_file(key: str, value: Any) -> bool:
    return key in FILES and isinstance(value, str | os.PathLike) and os.path.isfile(value)


@lru_cache(maxsize=32)
def _parsed(words: tuple[str, ...], _stamps: tuple[object, ...]) -> _engine.Options:
    return _engine.Options(words)


def parse(options: Options) -> _engine.Options:
    """The same object comes back for as long as the files that the options name do not change."""
    files = [os.stat(value) for key, value in options.items() if names_file(key, value)]
    return _parsed(tuple(words_of(options)), tuple((file.st_ino, file.st_size, file.st_ctime_ns) for file in files))


_of_thread = threading.local()


def pipeline_for(options: Options) -> _engine.Pipeline:
    """Each thread keeps its last two, and with them the stages that they have run."""
    if not hasattr(_of_thread, "pipelines"):
        _of_thread.pipelines = lru_cache(maxsize=2)(lambda words: _engine.Pipeline(_parsed(words, ())))
    pipeline: _engine.Pipeline = _of_thread.pipelines(tuple(words_of({key: options.get(key) for key in ENGINE})))
    return pipeline
