"""The waypoint explorer and the pipeline from a level to its maps."""
