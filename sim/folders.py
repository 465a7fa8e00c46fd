"""Output folders: results appear whole, and only files that gazecast wrote, unchanged since, are replaced."""

import fnmatch
import json
import os
import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from gazecast.maps.errors import InputError
from gazecast.sim.records import RECORDS

LEDGER = ".gazecast.json"
"""Lists the checksums that gazecast's own files in the folder may have."""
LEDGER_VERSION = 1
LOCK, UNFINISHED = ".gazecast.lock", ".gazecast-unfinished-"
PATIENCE_S = 3.0
NUMBERED_ROWS = {"waypoints.csv": ("links.csv", "placements.csv")}
"""Tables, and the files that refer to their rows by number."""

REPORTERS = RECORDS | {"fit": "model.json"}
"""The commands that write a report.html, so that one folder cannot hold two of them, and the file that tells each."""

Ledger = dict[str, list[int]]


class Unwritable(InputError):
    """The disk refuses, as when it is full."""


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuses, before any work is done, a folder that files of these names could not be written to."""
    with _explained(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        clear_leftovers(nearest)
        with TemporaryDirectory(dir=nearest):
            _refuse_strangers(folder, list(names), _read_ledger(folder))


def clear_leftovers(folder: Path) -> None:
    """Removes what killed runs had begun to write in a folder. A live run holds the lock in its own."""
    for staging in folder.glob(UNFINISHED + "*"):
        with suppress(OSError):
            if (staging / "new").is_dir():
                with FileLock(staging / LOCK, timeout=0):
                    pass
                shutil.rmtree(staging)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs from writing to it. One thread may take the lock twice."""
    with ExitStack() as held:
        with _explained(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(FileLock(folder.resolve() / LOCK, is_singleton=True).acquire(PATIENCE_S))
            except Timeout:
                raise InputError(f"Another run is writing to {folder}. Wait for it, or choose another -o.") from None
        yield


@contextmanager
def whole_result(folder: Path, outdates: Collection[str] = ()) -> Iterator[Path]:
    """Yields an empty folder to write into. Its files move into `folder` only if the block ends without error.

    gazecast's own earlier files that match a pattern in `outdates` then go.
    """
    with _explained(folder), ExitStack() as cleanup:
        if is_new := not os.path.lexists(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(
            cleanup.enter_context(TemporaryDirectory(prefix=UNFINISHED, dir=folder.parent if is_new else folder))
        )
        cleanup.enter_context(FileLock(staging / LOCK))
        (new := staging / "new").mkdir()
        yield new

        files = (path for path in sorted(new.rglob("*")) if path.is_file())
        written = {path.relative_to(new).as_posix(): [_checksum(path)] for path in files}
        if is_new:
            _write_ledger(new, written)
            with suppress(OSError):  # Another run has made the folder meanwhile.
                new.rename(folder)
                return
        with locked(folder):
            _move_in(staging, folder, written, outdates)


def _move_in(staging: Path, folder: Path, written: Ledger, outdates: Collection[str]) -> None:
    new, old, ledger = staging / "new", staging / "old", _read_ledger(folder)
    outdated = (name for pattern in outdates for name in fnmatch.filter(ledger.keys() - written, pattern))
    stale = {name for name in outdated if _is_ours(folder, name, ledger)}
    _refuse_strangers(folder, written, {name: ledger[name] for name in ledger.keys() - stale})
    _refuse_mixing(folder, new, stale)
    # Each file's last checksum stays listed, so that a run killed while it moves files leaves no stranger.
    _write_ledger(staging, ledger | {name: [*own, *ledger.get(name, [])[:2]] for name, own in written.items()})
    (staging / LEDGER).replace(folder / LEDGER)
    # All old files leave before any new one arrives, so that the two results never mix.
    moves = [(folder / name, old / name) for name in (*written, *stale) if (folder / name).exists()]
    with ExitStack() as undo:
        for source, target in [*moves, *((new / name, folder / name) for name in written)]:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
    for inner in sorted({inner for name in stale for inner in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):  # It still holds something.
            (folder / inner).rmdir()


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or "it seems to be full"
        raise Unwritable(
            f"Cannot write to {folder}: {cause}. Put that right, or choose another folder with -o."
        ) from None


def _write_ledger(folder: Path, files: Ledger) -> None:
    (folder / LEDGER).write_text(json.dumps({"version": LEDGER_VERSION, "files": files}))


def _read_ledger(folder: Path) -> Ledger:
    try:
        return dict(json.loads((folder / LEDGER).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _is_ours(folder: Path, name: str, ledger: Ledger) -> bool:
    path = folder / name
    is_inside = path.parent.resolve().is_relative_to(folder.resolve())
    return is_inside and path.is_file() and _checksum(path) in ledger.get(name, [])


def _refuse_strangers(folder: Path, names: Collection[str], ledger: Ledger) -> None:
    for command, record in REPORTERS.items() if "report.html" in names else ():
        if record not in names and record in ledger and (folder / record).exists():
            raise InputError(f"{folder} holds the result of `gazecast {command}`. Choose another folder with -o.")
    for name in names:
        path = folder / name
        if os.path.lexists(path) and not _is_ours(folder, name, ledger):
            cause = "has been changed since gazecast wrote it" if name in ledger else "was not written by gazecast"
            raise InputError(f"{path} {cause}, so it is kept. Move it, or choose another folder with -o.")


def _refuse_mixing(folder: Path, new: Path, stale: Collection[str]) -> None:
    for table, dependents in NUMBERED_ROWS.items():
        for name in set(dependents) - set(stale):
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
