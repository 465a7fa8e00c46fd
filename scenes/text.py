"""Reads the text files that users bring."""

from pathlib import Path

from bs4.dammit import UnicodeDammit


def read_text(path: Path) -> str:
    """The file's text, however an editor or a spreadsheet encoded it."""
    return decode_text(path.read_bytes())


def decode_text(content: bytes) -> str:
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
