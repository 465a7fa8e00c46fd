"""Comparing maps with people's eye movements: sections 3 and 4 of Jungkunz and Darken."""
