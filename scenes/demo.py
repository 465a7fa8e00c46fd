"""The bundled town."""

from pathlib import Path

from gazecast.assets.town import EYE, HIDERS, LOOK_AT, build_town
from gazecast.scenes.figure import Target, default_figure
from gazecast.scenes.level import Level
from gazecast.scenes.view import View

DEMO_VIEW = View(eye=EYE, look_at=LOOK_AT)


def demo_level() -> Level:
    """The town that `gazecast demo` maps from `DEMO_VIEW`."""
    return Level.from_parts(build_town(), name="town")


def demo_targets() -> list[Target]:
    """The figures that hide in it."""
    return [Target(default_figure(posture), position) for position, posture in HIDERS]


def save_demo_level(path: Path) -> None:
    """Writes the town as a GLB file."""
    from gazecast.assets.glb import glb_bytes

    path.write_bytes(glb_bytes(build_town()))
