"""What the tables of SMI, Tobii, Pupil and EyeLink's Data Viewer leave unsaid: units, origins and which rows count."""

import re
from dataclasses import dataclass, field

from gazecast.scenes.recordings.export import Conventions, Kind
from gazecast.scenes.tables.reading import Table

PUPIL_CONFIDENCE = 0.6
"""Pupil Labs' own limit for a usable sample."""
TOBII_TIME = "us or ms"
"""Pro Lab exports either, and only newer versions say which."""
_HEAD_MOUNTED = (
    "The positions are in the scene camera's picture, which moves with the head. "
    "To score them, export gaze that is mapped onto a surface or a snapshot."
)


@dataclass(frozen=True)
class Dialect:
    """How to read a table.

    Attributes:
        columns: roles whose column is not the usual one, or None where the usual one holds something else.
        keep: names of columns, and a pattern that a row must have in each to count.
        repeats: whether a fixation has many rows.
    """

    conventions: Conventions = field(default_factory=Conventions)
    columns: dict[str, int | None] = field(default_factory=dict)
    keep: dict[str, str] = field(default_factory=dict)
    repeats: bool = False


def dialect_of(table: Table, x_column: int) -> Dialect:
    for recognise in (_smi_samples, _smi_events, _tobii, _pupil, _data_viewer):
        if dialect := recognise(table, x_column):
            return dialect
    return Dialect()


def without_other_events(text: str) -> str:
    """BeGaze mixes several tables in one export of events. This leaves that of fixations, on the same lines."""
    if not (header := re.search(r"(?im)^\W*Table Header for Fixations.*\n+.*\n", text[:20_000])):
        return text
    return text[: header.end()] + re.sub(r"(?im)^(?!\W*Fixation).*", "", text[header.end() :])


def _smi_samples(table: Table, x_column: int) -> Dialect | None:
    if table.column("type") is None or not re.fullmatch("[lrb]porx", table.labels[x_column].name):
        return None
    screen = _size(_field(table, "Calibration Area"))
    labels = {"subject": _field(table, "Subject")}
    return Dialect(
        Conventions("SMI", "samples", "us", origin="top-left", screen=screen, labels=labels), keep={"type": "^SMP"}
    )


def _smi_events(table: Table, x_column: int) -> Dialect | None:
    if table.column("eventtype") is None or table.labels[x_column].name != "locationx":
        return None
    labels = {"subject": _field(table, "Subject"), "image": _field(table, "Stimulus")}
    return Dialect(
        Conventions("SMI", "fixations", "us", "us", "top-left", labels=labels),
        {"eye": table.column("eventtype"), "index": table.column("number"), "image": None, "event": None},
    )


def _tobii(table: Table, x_column: int) -> Dialect | None:
    x, is_pro_lab = table.labels[x_column], table.column("recordingtimestamp") is not None
    studio_names = "validityleft", "mappedfixationpointx", "gazeeventtype"
    is_studio = table.column(*studio_names) is not None and table.column("eyemovementtype") is None
    if not (is_studio or is_pro_lab) or not re.search("point|mapped", x.name):
        return None
    kind: Kind = "fixations" if "fixation" in x.name else "samples"
    is_mapped = x.name.startswith("mapped")
    labels = {"subject": _field(table, "Participant|Subject")}
    columns: dict[str, int | None] = {"event": None}
    keep, screen = {"sensor": "^Eye Tracker", "number": "."}, None
    if is_mapped or "mcs" in x.text.lower():
        columns |= {"screen_width": None, "screen_height": None}
    else:
        screen = _size(_field(table, "(?:Screen|Recording) resolution"))
    if not is_studio:
        prefix = "mapped" * is_mapped
        columns["index"] = table.column(prefix + "eyemovementtypeindex")
        keep |= {prefix + "eyemovementtype": "^Fixation"} if kind == "fixations" else {}
        if is_mapped and x.unit not in ("pixels", "fractions", None):
            # The brackets name a snapshot. The event's duration is that of the fixation before mapping.
            labels["image"], columns["image"], columns["duration"] = str(x.unit), None, None
    elif kind == "fixations":
        keep[x.name] = "."
    notes = (_HEAD_MOUNTED,) if not is_mapped and "\tGyroscope\t" in table.body[:100_000] else ()
    units = "pixels" if "image" in labels else None
    time_unit = "ms" if is_studio else TOBII_TIME
    conventions = Conventions("Tobii", kind, time_unit, "ms", "top-left", units, screen, labels, notes)
    return Dialect(conventions, columns, keep, repeats=True)


def _pupil(table: Table, x_column: int) -> Dialect | None:
    x, on_surface = table.labels[x_column], table.column("onsurf", "onsrf") is not None
    if not (x.name == "normposx" or (x.unit == "fractions" and on_surface)) or table.column("diameter") is not None:
        return None
    kind: Kind = "samples" if table.column("duration") is None else "fixations"
    notes = () if on_surface else (_HEAD_MOUNTED,)
    columns = {"index": table.column("fixationid", "id"), "confidence": table.column("confidence")}
    return Dialect(
        Conventions("Pupil", kind, "s", "ms", "bottom-left", "fractions", notes=notes), columns, repeats=True
    )


def _data_viewer(table: Table, x_column: int) -> Dialect | None:
    if table.labels[x_column].name == "currentfixx":
        return Dialect(Conventions("EyeLink", "fixations", "ms", "ms", "top-left"))
    if table.column("recordingsessionlabel") is not None:
        return Dialect(Conventions("EyeLink", "samples", "ms", origin="top-left"), {"eye": None})
    return None


def _field(table: Table, name: str) -> str:
    """The value of a line such as "Subject: P106" above the table."""
    found = re.search(rf"(?im)^\W*(?:{name}):[ \t;,\"]*(.*?)[ \t;,\"]*$", "\n".join(table.preamble))
    return found[1] if found else ""


def _size(text: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d{2,5})\D+(\d{2,5})", text)
    return (int(found[1]), int(found[2])) if found else None
