"""The bundled town."""

from pathlib import Path

from gazecast.assets.town import EYE, LOOK_AT, build_town
from gazecast.scenes.level import Level
from gazecast.scenes.view import View

DEMO_VIEW = View(eye=EYE, look_at=LOOK_AT)


def demo_level() -> Level:
    """The town that `gazecast demo` maps from `DEMO_VIEW`."""
    return Level.from_parts(build_town(), name="town")


def save_demo_level(path: Path) -> None:
    """Writes the town as a GLB file."""
    from gazecast.assets.glb import glb_bytes

    path.write_bytes(glb_bytes(build_town()))
