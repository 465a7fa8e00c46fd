"""Experiments like that of Jungkunz and Darken: scenes with hidden figures, and their truth."""
