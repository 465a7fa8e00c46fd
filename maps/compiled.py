"""How the loops that numpy cannot vectorise are compiled and spread over cores."""

import inspect
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba

Job = TypeVar("Job")
Result = TypeVar("Result")

THREADS: int = numba.config.NUMBA_NUM_THREADS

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


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, on threads. Unlike numba's own thread pool, these are safe beside a host program's."""
    if THREADS == 1:
        yield from map(work, jobs)
        return
    with ThreadPoolExecutor(THREADS) as pool:
        yield from pool.map(work, jobs)


@contextmanager
def in_background(jobs: Iterable[Callable[[], object]]) -> Iterator[None]:
    """Runs jobs on threads while the block runs. Waits for them after it, and raises what they raised."""
    with ThreadPoolExecutor(THREADS) as pool:
        started = [pool.submit(job) for job in jobs]
        yield
    for job in started:
        job.result()
