"""Tells whether what a view is made from has changed, by its content and not by its files' dates."""

import hashlib
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from gazecast.maps.settings import Settings
from gazecast.scenes.level import Level

NOT_CONTENT = "name", "files"


class Fingerprints:
    """Remembers each array and each large object, which many views and materials share."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str]] = {}

    def of(self, *values: Any) -> str:
        return hashlib.sha256(repr(self._plain(values)).encode()).hexdigest()

    def _plain(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._plain(each) for each in value]
        if isinstance(value, Settings):
            return [self._plain(pair) for pair in value]
        if not (isinstance(value, np.ndarray) or is_dataclass(value)):
            return float(value) + 0.0 if isinstance(value, float) else value
        if id(value) not in self._known:
            self._known[id(value)] = value, self._large(value)
        return self._known[id(value)][1]

    def _large(self, value: Any) -> str:
        if isinstance(value, np.ndarray):
            return f"{value.shape} {hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()}"
        left_out = NOT_CONTENT if isinstance(value, Level) else ()
        return self.of(*(getattr(value, each.name) for each in fields(value) if each.name not in left_out))
