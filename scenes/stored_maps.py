"""Reads one map from a file, whichever tool made it."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PIL import ImageOps

from gazecast.maps.errors import InputError
from gazecast.scenes.pictures import MAX_PIXELS, opened_picture

ARRAY_SUFFIXES = ".npy", ".npz", ".mat"
Chooser = Callable[[Sequence[str]], str]
GREY_WITHIN = 8
"""JPEG leaves this much colour in a grey picture."""


def load_map(path: Path, layer: str | None = None, remedy: str = "Save the one that you want alone.") -> np.ndarray:
    """The stored values. Those of a picture are from 0 to 1. `layer` chooses among a file's arrays.

    `remedy` is what to do if it names none of them.
    """
    suffix = path.suffix.lower()
    if suffix in (".npz", ".mat"):
        with _explained(path):
            return (_from_npz if suffix == ".npz" else _from_matlab)(path, partial(_chosen, path, layer, remedy))
    if layer:
        raise InputError(f"{path} holds one map, so it has no layer {layer!r}. Leave out :{layer}.")
    if suffix != ".npy":
        return _from_picture(path)
    with _explained(path):
        values = np.lib.format.open_memmap(path, "r")
    _check_size(path, values.size)
    return values


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or is not an array of numbers. Save it again"
        raise InputError(f"{path} cannot be read: {cause}.") from None


def _from_npz(path: Path, choose: Chooser) -> np.ndarray:
    with zipfile.ZipFile(path) as archive:
        name = choose([name.removesuffix(".npy") for name in archive.namelist()]) + ".npy"
        _check_size(path, archive.getinfo(name).file_size // 9)  # At most 8 bytes a pixel, and a header.
        with archive.open(name) as file:
            return np.lib.format.read_array(file)


def _from_matlab(path: Path, choose: Chooser) -> np.ndarray:
    from scipy.io import matlab

    try:
        shapes = {name: shape for name, shape, _ in matlab.whosmat(path)}
    except (NotImplementedError, matlab.MatReadError):
        raise InputError(f"{path} cannot be read. Save it again in MATLAB with the option -v7.") from None
    name = choose(list(shapes))
    _check_size(path, int(np.prod(shapes[name])))
    return np.asarray(matlab.loadmat(path, variable_names=[name])[name])


def _from_picture(path: Path) -> np.ndarray:
    with opened_picture(path) as stored:
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith(("I", "F")):
            return np.asarray(image) / np.float32(65535 if image.mode.startswith("I;16") else 1)
        colours = np.asarray(image if image.mode == "L" else image.convert("RGBA"))
    if colours.ndim == 3:
        if np.ptp(colours[..., :3], axis=2).max() > GREY_WITHIN or np.ptp(colours[..., 3]):
            raise InputError(
                f"{path} is in colour or partly transparent, so its values are unknown. "
                "Save the map as a grey picture or as .npy."
            )
        colours = colours[..., 1]
    return colours / np.float32(255)


def _chosen(path: Path, layer: str | None, remedy: str, names: Sequence[str]) -> str:
    if layer in names or (layer is None and len(names) == 1):
        return layer or names[0]
    cause = f"has no layer {layer!r}" if layer else "holds several arrays"
    raise InputError(f"{path} {cause}. {remedy} It has: {', '.join(names)}.")


def _check_size(path: Path, pixels: int) -> None:
    if pixels > MAX_PIXELS:
        raise InputError(f"{path} has more than the limit of {MAX_PIXELS:,} pixels. Reduce it.")
