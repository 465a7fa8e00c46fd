"""Reads the material libraries of OBJ files.

tinyobjloader's own reader cuts names at a space, and its binding hides texture options and whether Kd was given.
"""

import re
import unicodedata
from pathlib import Path

import numpy as np

from gazecast.assets.parts import PLAIN, Wrap
from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.surfaces import Picture, Surface, rgba
from gazecast.scenes.text import read_text

NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
OPTION = re.compile(
    rf"-(s|o|t|mm)((?:\s+{NUMBER}){{1,3}})\s+"
    r"|-(blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|texres|type)\s+(\S+)\s+",
    re.IGNORECASE,
)
COMMENT = re.compile(r"\s#(\s.*)?$")


def read_materials(path: Path) -> dict[str, Surface]:
    described: dict[str, dict[str, str]] = {}
    statements: dict[str, str] = {}
    for line in read_text(path).splitlines():
        keyword, rest = [*line.split(None, 1), "", ""][:2]
        if keyword.lower() == "newmtl":
            statements = described[statement_name(rest)] = {}
        else:
            statements[keyword.lower()] = COMMENT.sub("", rest).strip()
    return {name: _surface(name, statements, path) for name, statements in described.items()}


def statement_name(text: str) -> str:
    """A name without its comment. 3ds Max's "Material #25" is all name."""
    return " ".join(unicodedata.normalize("NFC", COMMENT.sub("", text)).split())


def _surface(name: str, statements: dict[str, str], path: Path) -> Surface:
    def numbers(keyword: str) -> list[float]:
        words = statements.get(keyword, "").partition("#")[0].replace("-halo", "").split()
        if words and words[0].lower() in ("spectral", "xyz"):
            return []
        if not all(re.fullmatch(NUMBER, word, re.IGNORECASE) for word in words):
            raise Fault(f"material {name!r} in {path.name} has {statements[keyword]!r} for a number", "Correct it")
        return _floats(words)

    picture, options = _map(statements.get("map_kd", ""), path)
    mask, mask_options = _map(statements.get("map_d", ""), path)
    options = options if picture else mask_options
    diffuse = (numbers("kd") * 3)[:3]
    if max(diffuse, default=0) > 10:  # Typed as bytes.
        diffuse = [each / 255 for each in diffuse]
    if picture and not any(diffuse):  # Maya and others write black where a picture takes the colour's place.
        diffuse = [1, 1, 1]
    # Tr is 1 - d, but old exporters write it as d: "Tr 1" comes from them, and not from an invisible surface.
    alpha = [*numbers("d"), *(1 - each for each in numbers("tr") if each < 1), 1][0]
    scale = [*_floats(options.get("s", "").split()), 1, 1]
    offset = [*_floats(options.get("o", "").split()), 0, 0]
    wrap: Wrap = "clamp" if options.get("clamp") == "on" else "repeat"
    return Surface(
        name,
        rgba(diffuse or PLAIN.colour, 1 if mask and alpha == 0 else alpha),
        wrap=(wrap, wrap),
        picture=picture,
        mask=mask,
        uv_matrix=np.array([[scale[0], 0, offset[0]], [0, scale[1], offset[1]]]),
    )


def _floats(words: list[str]) -> list[float]:
    return [float(word.replace(",", ".")) for word in words]  # These are near 1, so a comma is a decimal mark.


def _map(text: str, path: Path) -> tuple[Picture | None, dict[str, str]]:
    """A map's picture and its options, which may come before or after a name that has spaces in it."""
    options = {(found[1] or found[3]).lower(): (found[2] or found[4]).lower() for found in OPTION.finditer(text + " ")}
    name = OPTION.sub("", text + " ").strip()
    return Picture(name, path) if name not in ("", ".") else None, options
