"""Finds a recording's columns by their usual names, or by those that the user gives."""

import re
from collections.abc import Mapping, Sequence

from gazecast.maps.errors import InputError
from gazecast.scenes.tables.labels import Label, read_label, words_of
from gazecast.scenes.tables.reading import Table

_POINT = """mappedgazedatapoint_ mappedgazepoint_ gazepoint_ gaze_ _gaze gazepos_ gazeposition_ por_ bpor_
    mappedfixationpoint_ mappedfixation_ fixationpoint_ fixationposition_ fixation_ _fixation fix_ _fix fixpos_
    currentfix_ _ _pos _position pos_ position_ _coord _coordinate location_ loc_ mean_ avg_ _mean pixel_ screen_
    eye_ normpos_"""
_EYE = """<_ _< <gaze_ gaze_< gaze<_ <eye_ <pos_ gazepoint_< gazepoint<_ <gazepoint_ pointofregard<_ ^_ _^ ^por_"""
_POSITIONS = {
    "": _POINT,
    **{f"{eye}_": _EYE.replace("<", eye).replace("^", eye[0]) for eye in ("left", "right")},
}
USUAL_NAMES = {
    role: names.split()
    for role, names in {
        **{eye + axis: names.replace("_", axis) for eye, names in _POSITIONS.items() for axis in "xy"},
        "time": """t time timestamp recordingtimestamp gazetimestamp recordingtime sampletime trialtime ts times
            timestamps""",
        "start": """start starttime tstart starttimestamp onset onsettime fixationstart fixationonset fixstart
            currentfixstart eventstarttrialtime begin""",
        "end": "end endtime tend endtimestamp fixationend fixend currentfixend",
        "duration": """fixationduration fixduration fixdur currentfixduration duration dur gazeeventduration
            eventduration""",
        "index": """fixationindex fixationnumber fixationno fixationnr fixationid fixindex fixnumber fixnum fixno fixnr
            fixid currentfixindex index idx""",
        "image": """image imagename imagefile imagefilename imageid img picture picturename pic presentedmedianame
            medianame presentedstimulusname stimulus stimulusname stimuliname stimulusfile stimulusid stimuli stim
            scene view filename""",
        "subject": """subject subjectid subjectname subjectnumber subjectnr subj subjid sub participant participantid
            participantname participantnumber observer observerid person pid user userid
            recordingsessionlabel""",
        "session": "session sessionid recordingname recordingid recording",
        "block": "block blockid blocknumber run",
        "trial": "trial trialid trialindex trialnumber trialnum trialno trialnr",
        "eye": "eye eyeused",
        "event": "eventtype event type movement kind label",
        "screen_width": "screenwidth recordingresolutionwidth",
        "screen_height": "screenheight recordingresolutionheight",
    }.items()
}
"""For each thing that a column can hold, the names that it goes by, the likeliest first."""


def is_header(labels: Sequence[Label], given: Mapping[str, str]) -> bool:
    return any(all(_candidates(labels, eye + axis, given) for axis in "xy") for eye in _POSITIONS)


def check_roles(given: Mapping[str, str]) -> None:
    for role in given.keys() - USUAL_NAMES.keys():
        raise InputError(f"--column does not know {role!r}. It can name: {', '.join(USUAL_NAMES)}.")


def find_columns(table: Table, given: Mapping[str, str], eye: str | None) -> dict[str, int]:
    """The column of each role that has one. Positions are either x and y, or those of the eyes."""
    found = {role: columns for role in USUAL_NAMES if (columns := _candidates(table.labels, role, given))}
    for role, heading in given.items():
        if heading and role not in found:
            headings = ", ".join(label.text for label in table.labels[:40] if label.text)
            raise InputError(f"{table.path} has no column {heading!r} for --column {role}. It has: {headings}.")
    whole = [prefix for prefix in _POSITIONS if prefix + "x" in found and prefix + "y" in found]
    used = [f"{eye}_"] if f"{eye}_" in whole else _likeliest(table, whole, found, given)
    unused = {prefix + axis for prefix in _POSITIONS if prefix not in used for axis in "xy"}
    named = {column for role in given for column in found.get(role, ())}
    return {
        role: _only(table, role, columns)
        for role, columns in found.items()
        if role not in unused and (role in given or named.isdisjoint(columns))
    }


def _likeliest(table: Table, whole: list[str], found: Mapping[str, list[int]], given: Mapping[str, str]) -> list[str]:
    """Other positions are often those of a stimulus or a fixation cross."""
    eyes = [prefix for prefix in whole if prefix]
    if "x" in given or "" not in whole or any(eye + "x" in given for eye in eyes):
        return [""] if "x" in given and "" in whole else eyes
    label = table.labels[found["x"][0]]
    if "fix" in label.name and table.column("x") is not None:
        raise InputError(
            f"{table.path}: both 'x' and {label.text!r} could hold the gaze. "
            "Choose with --column x=HEADING --column y=HEADING."
        )
    return eyes if eyes and not re.search("^x$|gaze|por", label.name) else [""]


def _candidates(labels: Sequence[Label], role: str, given: Mapping[str, str]) -> list[int]:
    if role in given:
        words = "".join(words_of(given[role]))
        exact = [column for column, label in enumerate(labels) if words and "".join(words_of(label.text)) == words]
        names = [read_label(given[role]).name] if words else []
    else:
        exact, names = [], USUAL_NAMES[role]
    present = {label.name for label in labels}
    name = next((name for name in names if name in present), None)
    return exact or [column for column, label in enumerate(labels) if label.name == name]


def _only(table: Table, role: str, columns: list[int]) -> int:
    """Of one quantity in several units, the column in pixels or milliseconds. Tobii's MCS pixels are the picture's."""
    for is_preferred in (lambda label: label.unit in ("pixels", "ms"), lambda label: "mcs" in label.text.lower()):
        columns = [column for column in columns if is_preferred(table.labels[column])] or columns
    if len(columns) > 1:
        first, second = (table.labels[column].text for column in columns[:2])
        raise InputError(
            f"{table.path}: both {first!r} and {second!r} could hold {role}. "
            f"Rename one, or choose with --column {role}=HEADING."
        )
    return columns[0]
