"""Times the stages of a run, and announces each as it starts."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from gazecast.maps.progress import Progress

ANNOUNCEMENTS = {
    "load": "Loading",
    "compile": "Compiling, which is slow only the first time",
    "explore": "Exploring",
    "view": "Choosing a view",
    "render": "Rendering",
    "pixelbank": "Filling the pixelbank",
    "salience": "Working out salience",
    "fitted": "Working out the fitted map",
    "likeness": "Working out likeness",
    "maps": "Combining the maps",
    "write": "Writing",
}


class Stopwatch:
    def __init__(self, progress: Progress) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._progress = progress

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        self._progress(ANNOUNCEMENTS[stage], 0, None)
        began = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - began
