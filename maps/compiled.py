"""How the loops that numpy cannot vectorise are compiled and cached."""

import inspect
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba

inlined = numba.njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""For the steps that kernels are made of. Python cannot call them."""


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles a function on its first call, and caches that beside its file or else in the user's cache folder."""
    # numba notices a change to a kernel's own file, but would keep old code after an upgrade of what it calls.
    function.__qualname__ += f"_{_checksum(function.__module__):08x}"
    # Kernels allocate nothing, so they do without numba's reference counting, which would cost more than their work.
    compiled = numba.njit(function, nogil=True, error_model="numpy", _nrt=False)
    with suppress(RuntimeError):  # No folder can be written to.
        compiled.enable_caching()
    return compiled


@cache
def _checksum(module: str) -> int:
    """Of a module's source, and that of all of gazecast's modules that it imports."""
    source = Path(inspect.getfile(sys.modules[module])).read_text("utf-8")
    imported = [
        name
        for package, names in re.findall(r"^from (gazecast\S*) import (.*)", source, re.MULTILINE)
        for name in (package, *(f"{package}.{each}" for each in names.split(", ")))
        if name in sys.modules
    ]
    return zlib.crc32(f"{source}{list(map(_checksum, imported))}".encode())
