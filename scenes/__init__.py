"""Levels, figures, views and waypoints, and the files that hold them."""
