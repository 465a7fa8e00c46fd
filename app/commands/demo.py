"""`gazecast demo`."""

from dataclasses import replace

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display
from gazecast.commands.map import summarise

TOWN = "town.glb"


def demo(out: opt.Out = opt.OUT / "demo", size: opt.Size = None) -> None:
    """Run `map` on the bundled town, and save that town to try other commands on."""
    from gazecast.scenes.demo import save_demo_level
    from gazecast.sim.folders import check_folder, whole_result
    from gazecast.sim.result import FILES
    from gazecast.sim.stopwatch import Stopwatch

    view = gazecast.View(**gazecast.DEMO_VIEW.model_dump() | opt.given(size=opt.pixels(size)))
    check_folder(out, [*FILES, TOWN])
    with progress_display() as progress, whole_result(out) as folder:
        timed = Stopwatch(progress)
        with timed("load"):
            save_demo_level(folder / TOWN)
            level = gazecast.load_level(folder / TOWN)
        result = gazecast.map_view(level, view, progress=progress)
        replace(result, seconds=timed.seconds | result.seconds).write_files(folder, progress)
    summarise(result, out / "report.html")
