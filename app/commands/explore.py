"""`gazecast explore`."""

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display, tell

FILES = "waypoints.csv", "links.csv", "plan.png"


def explore(
    level_file: opt.LevelFile,
    start: opt.Starts = None,
    out: opt.Out = opt.OUT / "explore",
    up: opt.Up = None,
    scale: opt.Scale = None,
    ignore: opt.Ignore = None,
    passable: opt.Passable = None,
    no_walk: opt.NoWalk = None,
    step: opt.Step = None,
    height: opt.WalkerHeight = None,
    radius: opt.WalkerRadius = None,
    climb: opt.Climb = None,
    slope: opt.Slope = None,
    reach: opt.Range = None,
) -> None:
    """Walk a level, and write its waypoints, their links and a plan."""
    from gazecast.scenes.plausibility import doubts
    from gazecast.sim.folders import check_folder, whole_result

    starts = opt.points(start, "--start")
    walker = gazecast.Walker(
        **opt.given(step=step, height=height, radius=radius, climb=climb, slope=slope, range=reach)
    )
    check_folder(out, FILES)
    with progress_display() as progress:
        progress("Loading", 0, None)
        level = gazecast.load_level(
            level_file, **opt.given(up=up, scale=scale, ignore=ignore, passable=passable, no_walk=no_walk)
        )
        progress("Exploring", 0, None)
        waypoints = gazecast.explore(level, starts, walker, progress=progress)
        progress("Writing", 0, None)
        with whole_result(out) as folder:
            waypoints.save(folder / "waypoints.csv")
            waypoints.save_links(folder / "links.csv")
            gazecast.save_plan(level, waypoints, folder / "plan.png")
    tell([*doubts(level), *waypoints.notes])
    print(f"{len(waypoints):,} waypoints and {len(waypoints.links):,} links. Plan: {out / 'plan.png'}")
