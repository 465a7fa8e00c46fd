"""The bundled town, built from code and fixed seeds."""

from gazecast.assets.town.layout import EYE, HIDERS, HIDING_SPOTS, LOOK_AT, build_town

__all__ = ["EYE", "HIDERS", "HIDING_SPOTS", "LOOK_AT", "build_town"]
