"""The bundled town, built from code and fixed seeds."""

from gazecast.assets.town.layout import EYE, HIDING_SPOTS, LOOK_AT, build_town

__all__ = ["EYE", "HIDING_SPOTS", "LOOK_AT", "build_town"]
