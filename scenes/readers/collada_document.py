"""A COLLADA file's XML, and the arrays that it points to."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, XMLParser, fromstring

import numpy as np

from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.text import read_text


class Document:
    """Elements are named without their namespace, which differs between versions."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            # Exporters declare UTF-8 and then write their system's code page.
            self.root = fromstring(read_text(path).lstrip().encode(), XMLParser(encoding="utf-8"))
        except ParseError as error:
            raise Fault(f"it is cut off or is not COLLADA (the XML breaks at line {error.position[0]})") from error
        # By tag too, because exporters give a node, its mesh and its material one id.
        self._by_id: dict[tuple[str, str], Element] = {}
        for element in self.root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if "id" in element.attrib:
                self._by_id.setdefault((element.tag, element.attrib["id"]), element)
        if self.root.tag != "COLLADA":
            raise Fault("it is XML but not COLLADA")
        self.table = cache(self._read_table)

    def find(self, tag: str, url: str | None) -> Element | None:
        name = (url or "").strip().removeprefix("#")
        return self._by_id.get((tag, name), self._by_id.get((tag, unquote(name))))

    def need(self, tag: str, url: str | None) -> Element:
        element = self.find(tag, url)
        if element is None:
            raise Fault(f"it refers to the {tag} {url}, which is not in the file", "Export it as one whole file")
        return element

    def _read_table(self, url: str | None) -> np.ndarray:
        """float64 (count, stride): the numbers of a source."""
        source = self.need("source", url)
        values = numbers(source.find("float_array"))
        accessor = source.find("technique_common/accessor")
        layout = {} if accessor is None else accessor.attrib
        stride, offset = int(layout.get("stride", 1)), int(layout.get("offset", 0))
        return values[offset : offset + (len(values) - offset) // stride * stride].reshape(-1, stride)


def numbers(element: Element | None, kind: type = np.float64) -> np.ndarray:
    text = "" if element is None else (element.text or "").strip()
    if "#" in text:  # Old Windows programs write NaN as -1.#IND00.
        text = re.sub(r"\S*#\S*", "nan", text)
    # Lists are separated by spaces, so a comma is the decimal mark of the exporter's language.
    return np.fromstring(text.replace(",", "."), kind, sep=" ")
