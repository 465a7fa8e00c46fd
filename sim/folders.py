"""Output folders: results appear whole, and only files that gazecast wrote, unchanged since, are replaced."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from gazecast.maps.errors import InputError

LEDGER = ".gazecast.json"
"""Lists the checksums that gazecast's own files in the folder may have."""
LEDGER_VERSION = 1
NUMBERED_ROWS = {"waypoints.csv": ("links.csv", "placements.csv")}
"""Tables, and the files that refer to their rows by number."""

RECORDS = {"run.json": "map", "search.json": "search", "score.json": "score", "model.json": "fit"}
"""Each of these commands writes a report.html, so one folder cannot hold two of them."""

Ledger = dict[str, list[int]]


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuses, before any work is done, a folder that files of these names could not be written to."""
    with _explained(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        with TemporaryDirectory(dir=nearest):
            _refuse_strangers(folder, names, _read_ledger(folder))


@contextmanager
def whole_result(folder: Path, outdates: str = "") -> Iterator[Path]:
    """Yields an empty folder to write into. Its files move into `folder` only if the block ends without error.

    gazecast's own earlier files that match the pattern `outdates` then go.
    """
    with _explained(folder), ExitStack() as cleanup:
        if not folder.exists():
            folder.mkdir(parents=True)
            cleanup.callback(_remove_if_empty, folder)
        staging = Path(cleanup.enter_context(TemporaryDirectory(prefix=".gazecast-unfinished-", dir=folder)))
        new, old = staging / "new", staging / "old"
        new.mkdir()
        old.mkdir()
        yield new

        names, ledger = sorted(path.name for path in new.iterdir()), _read_ledger(folder)
        _refuse_strangers(folder, names, ledger)
        _refuse_mixing(folder, new)
        # Each file's last checksum stays listed, so that a run killed while it moves files leaves no stranger.
        files = ledger | {name: [_checksum(new / name), *ledger.get(name, [])[:2]] for name in names}
        (staging / LEDGER).write_text(json.dumps({"version": LEDGER_VERSION, "files": files}))
        (staging / LEDGER).replace(folder / LEDGER)
        stale = [name for name in ledger if fnmatch(name, outdates) and _is_ours(folder, name, ledger)]
        # All old files leave before any new one arrives, so that the two results never mix.
        moves = [(folder / name, old / name) for name in {*names, *stale} if (folder / name).exists()]
        with ExitStack() as undo:
            for source, target in [*moves, *((new / name, folder / name) for name in names)]:
                source.replace(target)
                undo.callback(target.replace, source)
            undo.pop_all()


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. Choose another folder with -o."
        ) from None


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()


def _read_ledger(folder: Path) -> Ledger:
    try:
        return dict(json.loads((folder / LEDGER).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _is_ours(folder: Path, name: str, ledger: Ledger) -> bool:
    return Path(name).name == name and (folder / name).is_file() and _checksum(folder / name) in ledger.get(name, [])


def _refuse_strangers(folder: Path, names: Iterable[str], ledger: Ledger) -> None:
    names = list(names)
    for record in RECORDS if "report.html" in names else ():
        if record not in names and record in ledger and (folder / record).exists():
            raise InputError(
                f"{folder} holds the result of `gazecast {RECORDS[record]}`. Choose another folder with -o."
            )
    for name in names:
        path = folder / name
        if os.path.lexists(path) and not _is_ours(folder, name, ledger):
            cause = "has been changed since gazecast wrote it" if name in ledger else "was not written by gazecast"
            raise InputError(f"{path} {cause}, so it is kept. Move it, or choose another folder with -o.")


def _refuse_mixing(folder: Path, new: Path) -> None:
    for table, dependents in NUMBERED_ROWS.items():
        for name in dependents:
            stays = (folder / name).exists() and (folder / table).exists() and not (new / name).exists()
            if stays and (new / table).exists() and _checksum(new / table) != _checksum(folder / table):
                raise InputError(
                    f"{folder / name} refers to the rows of an earlier {table}, which this run would change. "
                    "Choose another folder with -o."
                )


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
