"""How a reader says that a file cannot be used."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

TRIANGLE_LIMIT = 20_000_000


class Fault(Exception):
    """A cause and its remedy. `load_level` adds the file's name and raises an `InputError`."""

    def __init__(self, cause: str, remedy: str = "Export or copy it again") -> None:
        super().__init__(cause, remedy)

    def __str__(self) -> str:
        return "{}. {}.".format(*self.args)


def check_triangle_count(count: int) -> None:
    if count > TRIANGLE_LIMIT:
        raise Fault(
            f"it has {count:,} triangles or more, counting every instance, and the limit is {TRIANGLE_LIMIT:,}",
            "Export a smaller area or a simpler version",
        )


@contextmanager
def as_faults() -> Iterator[None]:
    """Turns the ways in which any format can go wrong into faults."""
    try:
        with np.errstate(all="ignore"):  # NaN and overflow are looked for in the result.
            yield
    except OSError as error:
        raise Fault(f"{error.filename or 'it'} cannot be opened ({error.strerror})", "Check the path") from error
    except RecursionError as error:
        raise Fault("its nodes contain themselves, or are nested hundreds deep") from error
    except MemoryError as error:
        raise Fault("it is damaged, or needs more memory than there is", "Export a smaller area") from error
