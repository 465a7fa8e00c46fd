"""The plugin: gaze in a running Panda3D program. The host only draws, and a worker process does the rest."""
