"""The bundled figure: a person of about 1,000 triangles in four postures."""

from gazecast.assets.figure.build import build_figure
from gazecast.assets.figure.skeleton import POSTURES, Posture

__all__ = ["POSTURES", "Posture", "build_figure"]
