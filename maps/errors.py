"""The errors that gazecast raises on purpose. Each message names the cause and the remedy."""


class GazecastError(Exception):
    """Something that the user can put right. The command line prints it and exits with status 2."""


class InputError(GazecastError, ValueError):
    """A file or a setting cannot be used."""


def expect(value: object, kind: type, maker: str) -> None:
    """Refuses an argument of the wrong type, and says what makes one of the right type."""
    if not isinstance(value, kind):
        raise InputError(f"Expected {kind.__name__}, not {type(value).__name__}. Make one with gazecast.{maker}.")
