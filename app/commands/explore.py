"""`gazecast explore`."""

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display, tell
from gazecast.commands.level_options import LevelFile, LevelOptions, Starts, WalkerOptions

FILES = "waypoints.csv", "links.csv", "plan.png"


def explore(
    level_file: LevelFile,
    start: Starts = None,
    out: opt.Out = opt.OUT / "explore",
    *,
    reading: LevelOptions,
    walking: WalkerOptions,
) -> None:
    """Walk a level, and write its waypoints, their links and a plan."""
    from gazecast.sim.folders import check_folder, whole_result

    starts = opt.points(start, "--start")
    walker = walking.walker()
    check_folder(out, FILES)
    with progress_display() as progress:
        progress("Loading", 0, None)
        level = reading.load(level_file)
        progress("Exploring", 0, None)
        waypoints = gazecast.explore(level, starts, walker, progress=progress)
        progress("Writing", 0, None)
        with whole_result(out) as folder:
            waypoints.save(folder / "waypoints.csv")
            waypoints.save_links(folder / "links.csv")
            gazecast.save_plan(level, waypoints, folder / "plan.png")
    tell(waypoints.notes)
    print(f"{len(waypoints):,} waypoints and {len(waypoints.links):,} links. Plan: {out / 'plan.png'}")
