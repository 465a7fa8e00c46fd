"""`gazecast view`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display, tell
from gazecast.commands.level_options import LevelOptions, ViewOptions, WalkerOptions
from gazecast.maps.errors import InputError
from gazecast.maps.spelling import pixels

WINDOW, RECORDING = (1280, 800), (640, 400)


def view(
    level_file: Annotated[
        Path | None, Argument(metavar="[LEVEL]", help="By default that of --path, or the bundled town.")
    ] = None,
    *,
    looking: ViewOptions,
    size: Annotated[
        str | None, Option(metavar="WIDTHxHEIGHT", help="By default 1280x800, or 640x400 to record.")
    ] = None,
    layer: Annotated[str, Option(metavar="NAME", help="The map that is shown first.")] = "gaze",
    sweep: Annotated[Path, Option(metavar="FILE", help="The sweep file that V adds views to.")] = opt.OUT
    / "view/sweep.toml",
    record: Annotated[Path | None, Option(metavar="FILE", help="Write a .gif or .mp4, and open no window.")] = None,
    path: Annotated[Path | None, Option(metavar="FILE", help="A sweep file whose views the recording passes.")] = None,
    seconds: Annotated[float, Option(metavar="S", help="The recording's length.")] = 8,
    fps: Annotated[float | None, opt.number("--fps", "N", "By default 30, or 12.5 for a GIF.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides how the eyes move.")] = 0,
    reading: LevelOptions,
    walking: WalkerOptions,
) -> None:
    """Walk through a level under the live gaze overlay, or record a path through it."""
    from gazecast.scenes.demo import save_demo_level
    from gazecast.sim.explorer.survey import explore_views
    from gazecast.sim.folders import check_folder, whole_result
    from gazecast.sim.notes import eye_notes, level_notes
    from gazecast.sim.sweeps.planning import Planner
    from gazecast.sim.sweeps.study import views_from
    from gazecast.sim.viewer import recorder
    from gazecast.sim.viewer.scene import Scene
    from gazecast.sim.viewer.stroll import Stroll
    from gazecast.sim.viewer.sweep_file import SweepFile
    from gazecast.sim.viewer.window import Window

    display, walker = looking.display(pixels(size) or (RECORDING if record else WINDOW)), walking.walker()
    if path and isinstance(display, gazecast.View):
        raise InputError("--path has its own views. Leave out --eye and --look-at.")
    if reading.given and not (level_file or path):
        raise InputError(f"--{next(iter(reading.given)).replace('_', '-')} is for a LEVEL. Give one.")
    options, study = reading.given, None
    if path:
        study, notes = views_from(path, level_file, options, also="place")
        level_file, options = study.level, study.reading
        tell(notes)
    town = sweep.parent / "town.glb"
    if record:
        frames = recorder.frame_count(record, display.size, seconds, fps)
        check_folder(record.parent, [record.name])
    else:
        saved = SweepFile(sweep, level_file or town, options)
    with progress_display() as progress:
        progress("Loading", 0, None)
        if study:
            planner = Planner(study, progress)
            level, shots = planner.level, planner.shots()
            views, targets = [planner.view(shot, looking.fov) for shot in shots], planner.targets_in(shots)
        else:
            level = gazecast.load_level(level_file, **options) if level_file else gazecast.demo_level()
            views, targets = [], [] if level_file else gazecast.demo_targets()
        if isinstance(display, gazecast.View):
            start = display
        elif views or not level_file:
            first = views[0] if views else gazecast.DEMO_VIEW
            start = gazecast.View(**first.model_dump(exclude={"given_ppd"}) | display.model_dump(exclude_unset=True))
        else:
            start = gazecast.map_view(level, display, walker=walker, progress=progress).view
        if isinstance(display, gazecast.View) or views:
            explore_views(level, [start], walker, (), progress)  # The overlay would only log that there is no ground.
        scene = Scene(level, start, walker, bool(record), layer=layer, seed=seed, ppd=looking.ppd)
        scene.add_figures(targets)
        tell([*level_notes(level), *eye_notes(level, start.eye)])
        if record:
            with whole_result(record.parent) as folder:
                recorder.record(scene, views or recorder.glance(start), folder / record.name, *frames, progress)
            print(f"{frames[0]:,} frames in {record}")
            return

    def save() -> str:
        if not level_file and not town.exists():
            with whole_result(town.parent) as folder:
                save_demo_level(folder / town.name)
        print(said := f"Saved {saved.add(scene.view, [target for target, _ in scene.figures])} in {sweep}", flush=True)
        return said

    Window(scene, Stroll(level, walker), save).run()
