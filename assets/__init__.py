"""The demo town, the figure, shaders and the report template."""
