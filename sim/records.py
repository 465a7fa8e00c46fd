"""The JSON file in which a command's folder keeps its format version and its settings."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import gazecast
from gazecast.maps.errors import InputError

VERSIONS = {"map": 2, "search": 2, "audit": 2, "score": 1, "sweep": 2, "stimuli": 1}
"""The format that each command writes. It reads every earlier one too."""
RECORDS = {"map": "run.json"} | {name: f"{name}.json" for name in ("search", "score", "sweep", "stimuli", "audit")}


def write_record(folder: Path, command: str, **fields: Any) -> None:
    record = {"version": VERSIONS[command], "gazecast": gazecast.__version__, **fields}
    (folder / RECORDS[command]).write_text(json.dumps(record, indent=2, default=str) + "\n", "utf-8")


@contextmanager
def record_of(folder: str | PathLike[str], command: str) -> Iterator[dict[str, Any]]:
    """A field that the block misses counts as damage too."""
    try:
        record = json.loads(Path(folder, RECORDS[command]).read_bytes())
        if record["version"] > VERSIONS[command]:
            raise InputError(f"{folder} has format version {record['version']}. Upgrade gazecast to read it.")
        yield record
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(
            f"{folder} is not a whole folder from `gazecast {command}`: its {RECORDS[command]} cannot be read."
        ) from None
