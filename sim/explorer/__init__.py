"""The waypoint explorer of Jungkunz and Darken: a flood fill over wherever a person could walk."""
