"""The errors that gazecast raises on purpose. Each message names the cause and the remedy."""


class GazecastError(Exception):
    """Something that the user can put right. The command line prints it and exits with status 2."""


class InputError(GazecastError, ValueError):
    """A file or a setting cannot be used."""
