"""`gazecast demo`."""

from dataclasses import replace

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display
from gazecast.commands.map import summarise
from gazecast.commands.search import print_found
from gazecast.maps.spelling import pixels

TOWN, OBSERVERS = "town", 100


def demo(out: opt.Out = opt.OUT / "demo", size: opt.Size = None) -> None:
    """Hide figures in the bundled town, `map` it and `search` it. Save that town to try other commands on."""
    from gazecast.scenes.demo import save_demo_level
    from gazecast.sim import result as mapping
    from gazecast.sim.folders import check_folder, whole_result
    from gazecast.sim.search import result as searching
    from gazecast.sim.stopwatch import Stopwatch

    view = gazecast.View(**gazecast.DEMO_VIEW.model_dump() | opt.given(size=pixels(size)))
    check_folder(out, [*mapping.FILES, *searching.FILES, *searching.drawing_names([TOWN]), f"{TOWN}.glb"])
    with progress_display() as progress, whole_result(out) as folder:
        timed = Stopwatch(progress)
        with timed("load"):
            save_demo_level(folder / f"{TOWN}.glb")
            level = gazecast.load_level(folder / f"{TOWN}.glb")
        result = gazecast.map_view(level, view, targets=gazecast.demo_targets(), progress=progress)
        found = gazecast.search({TOWN: result}, observers=OBSERVERS, progress=progress)
        found.write_files(folder)
        replace(result, seconds=timed.seconds | result.seconds).write_files(folder, progress, found.replay())
    print(f"{OBSERVERS} simulated observers searched for {found.settings['seconds']:g} seconds each:\n")
    print_found(found)
    summarise(result, out / "report.html")
