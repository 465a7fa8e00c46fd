"""Reads the text files that users bring."""

from pathlib import Path

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def read_text(path: Path) -> str:
    """The file's text, however an editor or a spreadsheet encoded it."""
    return decode_text(path.read_bytes())


def decode_text(content: bytes) -> str:
    return str(from_bytes(content, cp_isolation=ENCODINGS, threshold=float("inf")).best())
