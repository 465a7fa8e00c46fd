"""Runs jobs in processes of this machine. They are reached through pipes, so no port is opened."""

import queue
from collections import Counter, deque
from collections.abc import Generator, Sequence
from pathlib import Path

from gazecast.maps.threads import THREADS
from gazecast.sim.link import Inbox, Link, WorkerLost
from gazecast.sim.sweeps.jobs import Ended, Job, World, attempt, make_view

MOST_WORKERS, MOST_PIXELS = 8, 20_000_000
"""By default. A worker needs about 400 MB, and 130 bytes more for each pixel."""
TRIES, HANDLER = 2, f"{__name__}:Maker"


def run_locally(
    world: World, jobs: Sequence[Job], folder: Path, workers: int | None, notes: list[str]
) -> Generator[Ended, None, None]:
    """A view whose worker dies is tried once more, in a new one."""
    width, height = jobs[0].view.size
    workers = min(workers or max(min(THREADS, MOST_WORKERS, MOST_PIXELS // (width * height)), 1), len(jobs))
    waiting, deaths = deque(jobs), Counter[str]()
    inbox: Inbox = queue.SimpleQueue()
    busy: dict[Link, Job] = {}

    def hand_out(link: Link | None = None) -> None:
        if link is None:
            link = Link(HANDLER, max(THREADS // workers, 1), inbox)
            link.send((world, folder.absolute()))
        busy[link] = waiting.popleft()
        link.send(busy[link])

    try:
        for _ in range(workers):
            hand_out()
        while busy:
            link, answer = inbox.get()
            if (job := busy.pop(link, None)) is None:
                continue
            if is_lost := isinstance(answer, WorkerLost):
                deaths[job.name] += 1
                cause = f"{answer} If it ran out of memory, use fewer workers."
                if deaths[job.name] < TRIES:
                    notes.append(f"{job.name} was tried again, because {cause}")
                    waiting.appendleft(job)
                answer = None if deaths[job.name] < TRIES else Ended(job.name, cause)
            if is_lost or not waiting:
                link.close()
            if waiting:
                hand_out(None if is_lost else link)
            if answer:
                yield answer
    finally:
        for link in busy:
            link.close()


class Maker:
    """The worker's end. Its first message is the world and the output folder."""

    def handle(self, message: Job | tuple[World, Path]) -> Ended | None:
        if isinstance(job := message, Job):
            return attempt(job, lambda: make_view(self._world, job, self._folder / job.name))
        self._world, self._folder = job
        return None
