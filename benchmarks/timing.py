"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

Row = dict[str, Any]
# A child's peak memory starts at its parent's, so a small process stands between.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def side_by_side(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each job's median seconds. They take turns, after one turn to warm up."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats + 1):
        for job, own in zip(jobs, times, strict=True):
            began = time.perf_counter()
            job()
            own.append(time.perf_counter() - began)
    return [median(own[1:]) for own in times]


def compared(ours: float, theirs: float) -> Row:
    return {"gazecast, ms": f"{1000 * ours:.1f}", "Peer, ms": f"{1000 * theirs:,.0f}", "Ratio": f"{theirs / ours:.0f}"}


def command(*words: object, **environment: str) -> tuple[float, float]:
    """The seconds and peak megabytes of one whole gazecast process. Linux and macOS only."""
    launch = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, "-m", "gazecast", *map(str, words)]
    done = subprocess.run(launch, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def print_table(title: str, rows: dict[str, Row]) -> None:
    names = list(next(iter(rows.values())))
    print("", f"| {title} | {' | '.join(names)} |", "|---|" + "--:|" * len(names), sep="\n")
    for label, row in rows.items():
        print(f"| {label} | {' | '.join(row.values())} |")
