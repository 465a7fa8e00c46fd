"""Where someone can hide from the watchers of a level."""
