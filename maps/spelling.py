"""Numbers, sizes and lists as people type and read them."""

import re
from collections.abc import Sequence
from typing import Any

from gazecast.maps.errors import InputError


def numbers(text: str, option: str, form: str = "X,Y,Z") -> tuple[Any, ...]:
    """Reads as many numbers as `form` has names."""
    parts = re.split(r"\s*,\s*|\s+", text.strip(" ()[]").replace("\N{MINUS SIGN}", "-"))
    try:
        return tuple(float(part) for part, _ in zip(parts, form.split(","), strict=True))
    except ValueError:
        raise InputError(f"{option} takes numbers as {form}, not {text!r}.") from None


def pixels(text: str | None, option: str = "--size") -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX,\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", text)):
        raise InputError(f"{option} takes pixels as WIDTHxHEIGHT, such as 1920x1200, not {text!r}.")
    return int(sides[1]), int(sides[2])


def placed(text: str, option: str = "--place") -> tuple[Any, ...]:
    """X, Y, Z and a posture, which is standing if the text has none."""
    point, posture = text.rsplit(",", 1) if text.count(",") == 3 else (text, "standing")
    return *numbers(point, option), posture.strip().lower()


def listed(names: Sequence[str], most: int, separator: str = ", ") -> str:
    """The first few, and how many more there are."""
    return separator.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
