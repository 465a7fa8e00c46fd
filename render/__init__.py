"""Offscreen rendering, the two ways to fill a pixelbank, and pictures and pages of the results."""
