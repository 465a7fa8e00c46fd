"""What a column's heading says: a name and perhaps a unit, however they are spelt."""

import re
import unicodedata
from typing import NamedTuple

_SPELLINGS = {
    "s": "s sec secs second seconds",
    "ms": "ms msec msecs millis millisecond milliseconds",
    "us": "us usec micros microsecond microseconds",
    "ns": "ns nsec nanos nanosecond nanoseconds",
    "pixels": "px pix pixel pixels dacspx adcspx mcspx",
    "fractions": "norm normalised normalized fraction fractions mcsnorm",
    "degrees": "deg degree degrees dva",
    "m": "m metre metres meter meters",
    **{unit: unit for unit in ("mm", "cm", "km", "ft", "feet", "in", "rad", "percent", "min")},
}
UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_BRACKETED = re.compile(r"(.+?)[(\[]([^()\[\]]*)[)\]]\W*")
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


class Label(NamedTuple):
    text: str
    name: str
    """Letters and digits only, in lower case."""
    unit: str | None
    """A value of `UNITS`, or whatever else stands in brackets."""


def read_label(text: str) -> Label:
    """Splits a heading.

    >>> read_label("Gaze point X [px]")[1:], read_label("TimeInMs")[1:]
    (('gazepointx', 'pixels'), ('time', 'ms'))
    """
    if (bracketed := _BRACKETED.fullmatch(text)) and words_of(bracketed[1]):
        return Label(text, "".join(words_of(bracketed[1])), unit_of(bracketed[2]) or bracketed[2].strip() or None)
    words = words_of(text)
    if len(words) > 1 and words[-1] in UNITS:
        return Label(text, "".join(words[: -2 if words[-2] == "in" else -1]), UNITS[words[-1]])
    return Label(text, "".join(words), None)


def unit_of(text: str) -> str | None:
    return UNITS.get("".join(words_of(text)))


def words_of(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).replace("\N{GREEK SMALL LETTER MU}", "u").replace("%", " percent")
    return [word.casefold() for word in _BETWEEN_WORDS.split(plain) if word]
