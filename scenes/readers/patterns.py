"""Picks parts by the names of their nodes and materials."""

import difflib
import fnmatch
import re
from collections.abc import Sequence

import numpy as np

from gazecast.assets.parts import Part
from gazecast.scenes.readers.faults import Fault


def matching(parts: Sequence[Part], patterns: Sequence[str], option: str) -> np.ndarray:
    """bool (parts,): whether any of the shell patterns matches the part's material or a node on its path."""
    patterns = [patterns] if isinstance(patterns, str) else patterns
    chosen = np.zeros(len(parts), bool)
    for pattern in patterns:
        # A pattern with n slashes spans n + 1 names on a path.
        names = [_names(part, pattern.count("/") + 1) for part in parts]
        known = set().union(*names)
        # A name such as "Wall [2]" also matches itself.
        wildcard = re.compile(f"{fnmatch.translate(pattern)}|{re.escape(pattern)}", re.IGNORECASE)
        matched = set(filter(wildcard.fullmatch, known))
        if not matched:
            raise Fault(f"{option} {pattern!r} matches no node or material", _suggestion(pattern, known))
        chosen |= [not matched.isdisjoint(own) for own in names]
    return chosen


def _names(part: Part, span: int) -> set[str]:
    path = part.node.split("/")
    return {part.material.name, *("/".join(path[start : start + span]) for start in range(len(path)))} - {""}


def _suggestion(pattern: str, known: set[str]) -> str:
    if not known:
        return "Leave it out: nothing in this level has a name"
    names = {name.casefold(): name for name in sorted(known)}
    word = pattern.casefold().strip("*?")
    near = dict.fromkeys([*(name for name in names if word in name), *difflib.get_close_matches(word, names)])
    listed = ", ".join(repr(names[name]) for name in list(near or names)[:6])
    return f"Use a whole name, or * for the rest of it. {'The nearest are' if near else 'Its names include'} {listed}"
