"""Cuts an EyeLink ASC file into trials, by the messages that SR Research's Data Viewer reads too."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from gazecast.maps.errors import InputError

BEFORE_TRIAL_ID = re.compile(r"^(?=MSG\s.*\bTRIALID\b)", re.MULTILINE)
BEFORE_START = re.compile(r"^(?=START\s)", re.MULTILINE)
BEFORE_END = re.compile(r"^(?=END\s)", re.MULTILINE)
PICTURE = re.compile(r"^MSG\s.*!V IMGLOAD\s+\S+\s+(.+?\.[A-Za-z]\w*)(?=\s|$)", re.MULTILINE)
GAZE = re.compile(r"^(\d|EFIX)", re.MULTILINE)
PICTURE_VARIABLES = "image", "imagefile", "image_file", "img", "picture", "stimulus", "scene"


def trials_of(path: Path, text: str, variables: Mapping[str, str]) -> tuple[list[str], pl.DataFrame]:
    """Each trial's text, and a row of labels for each. `variables` names the TRIAL_VAR of a label."""
    if "TRIALID" in text:
        blocks = BEFORE_TRIAL_ID.split(text)
    else:
        # Labels that come before the first recording belong to the one that follows them.
        blocks = BEFORE_START.split(text)
        if "!V TRIAL_VAR " in blocks[0] or PICTURE.search(blocks[0]):
            blocks = ["", *BEFORE_END.split(text)]
    trials, labels, seen = [], [], Counter[str]()
    for number, block in enumerate(blocks):
        stated = {name.lower(): value.strip(' \t"') for name, value in re.findall(r"!V TRIAL_VAR (\S+)(.*)", block)}
        own = {role: stated.get(name.lower(), "") for role, name in variables.items()}
        for name in [name for name in PICTURE_VARIABLES if name in stated][:1]:
            own.setdefault("image", stated[name])
        trial_id = re.match(r"MSG.*\bTRIALID[ \t]+(\S.*)", block)
        trial = trial_id[1].strip() if trial_id else str(number or "")
        for part, image in [(block, "")] if "image" in own else _by_picture(path, block, trial):
            seen[trial] += 1
            trials.append(part)
            labels.append({"image": image, "subject": "", "trial": trial + f"/{seen[trial]}" * (seen[trial] > 1)} | own)
    table = pl.DataFrame(labels)
    for role, name in variables.items():
        if role not in ("image", "subject", "trial") or (name and not table[role].str.len_bytes().sum()):
            raise InputError(
                f"{path} has no TRIAL_VAR {name!r} for --column {role}. "
                "In an EyeLink file, that option names the variable of image, subject or trial."
            )
    return trials, table.select(column for column in table if column.str.len_bytes().sum())


def _by_picture(path: Path, block: str, trial: str) -> Iterator[tuple[str, str]]:
    loads = list(PICTURE.finditer(block))
    if len({load[1] for load in loads}) <= 1:
        yield block, loads[0][1] if loads else ""
        return
    cuts = [0, *(load.start() for load in loads[1:]), len(block)]
    for load, first, end in zip(loads, cuts, cuts[1:], strict=False):
        if not GAZE.search(block, load.end(), end):
            raise InputError(
                f"{path}: trial {trial} loads several pictures at once, {load[1]} among them. Name the TRIAL_VAR "
                "of the one that counts with --column image=VARIABLE, or use none with --column image="
            )
        yield block[first:end], load[1]
