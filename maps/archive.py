"""Versioned .npz files, which numpy reads without gazecast and without pickle."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from os import PathLike

import numpy as np

from gazecast.maps.errors import InputError


def save_arrays(path: str | PathLike[str], kind: str, version: int, arrays: Mapping[str, np.ndarray]) -> None:
    # numpy's own writer has no setting for the level, and its level takes four times as long for a tenth less.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in {"format": np.array(kind), "version": np.array(version), **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def load_arrays(path: str | PathLike[str], kind: str, version: int, names: Sequence[str]) -> dict[str, np.ndarray]:
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as archive:  # noqa: PTH123
            found_kind, found_version = str(archive["format"]), int(archive["version"])
            if found_kind == kind and found_version == version:
                return {name: archive[name] for name in names}
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError):
        raise InputError(f"{path} is damaged, or is not a {kind} file. Make it again.") from None
    if found_kind != kind:
        raise InputError(f"{path} is a {found_kind} file, not a {kind} file.")
    raise InputError(f"{path} has format version {found_version}, and this gazecast reads {version}. Upgrade gazecast.")
