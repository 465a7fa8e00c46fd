"""Predicts where a person will look when searching a 3D level for someone."""

__version__ = "0.1.0"
