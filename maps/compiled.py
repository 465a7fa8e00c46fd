"""How the loops that numpy cannot vectorise are compiled and spread over cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numba

Job = TypeVar("Job")
Result = TypeVar("Result")

THREADS: int = numba.config.NUMBA_NUM_THREADS

# Kernels allocate nothing, so they do without numba's reference counting, which would cost more than their work.
kernel = numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
inlined = numba.njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""For the steps that kernels are made of. Python cannot call them."""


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
