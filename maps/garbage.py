"""For gazecast's own processes, and never a host's."""

import atexit
import gc


def collect_seldom() -> None:
    """The libraries' imports make many lasting objects, which Python would search for garbage again and again."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
