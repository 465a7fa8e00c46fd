"""How work is spread over cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

import numba

Job = TypeVar("Job")
Result = TypeVar("Result")

THREADS: int = numba.config.NUMBA_NUM_THREADS


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job], ended: Event | None = None) -> Iterator[Result]:
    """Like `map`, on threads. Unlike numba's own thread pool, these are safe beside a host program's.

    Nothing can interrupt a thread, so a long job should watch `ended`, which is set after Ctrl-C or an error too.
    """
    if THREADS == 1:
        yield from map(work, jobs)
        return
    with ThreadPoolExecutor(THREADS) as pool:
        try:
            yield from pool.map(work, jobs)
        finally:
            if ended:
                ended.set()


@contextmanager
def in_background(jobs: Iterable[Callable[[], object]]) -> Iterator[None]:
    """Runs jobs on threads while the block runs. Waits for them after it, and raises what they raised."""
    with ThreadPoolExecutor(THREADS) as pool:
        started = [pool.submit(job) for job in jobs]
        yield
    for job in started:
        job.result()
