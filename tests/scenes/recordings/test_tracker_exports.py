"""Trackers' own files: small ones written here, and real ones."""

import re
import sys

import numpy as np
import pytest

from gazecast import GazecastError, InputError, RecordingFormat, load_fixations, load_samples

STEPS = [(t, *((200.0, 100.0) if t < 200 else (600.0, 400.0))) for t in range(0, 400, 4)]
TWO = [(200, 100), (600, 400)]


def lines(head, line, tail=""):
    return head + "".join(line(*step) + "\n" for step in STEPS) + tail


def eyelink(sample, tail="", eyes="LEFT", corners="0 0 799 599"):
    head = f"** CONVERTED FROM s.edf\nMSG 1 DISPLAY_COORDS {corners}\nMSG 2 TRIALID 1\nSTART 3 {eyes} SAMPLES EVENTS\n"
    head += f"SAMPLES\tGAZE\t{eyes}\tRATE\t250.00\tTRACKING\tCR\tFILTER\t2\n"
    return lines(head, sample, f"{tail}END 400 SAMPLES EVENTS RES 30.0 30.0\nMSG 401 !V TRIAL_VAR image yard.png\n")


def tabs(text):
    return text.replace("|", "\t")


EXPORTS = {
    "EyeLink": eyelink(lambda t, x, y: f"{t}\t{x}\t{y}\t900.0\t..."),
    "EyeLink, both eyes": eyelink(
        lambda t, x, y: f"{t}\t{x - 9}\t{y}\t9.0\t{x + 9}\t{y}\t9.0\t.....", eyes="LEFT\tRIGHT"
    ),
    "EyeLink, from the centre": eyelink(lambda t, x, y: f"{t}\t{x - 400}\t{300 - y}\t9.0", corners="-400 300 400 -300"),
    "EyeLink, events only": eyelink(
        lambda *_: "", "EFIX L 0 196 196 200.0 100.0 9\nEFIX L 204 396 196 600.0 400.0 9\n"
    ),
    "Data Viewer": tabs(
        "RECORDING_SESSION_LABEL|image|CURRENT_FIX_INDEX|CURRENT_FIX_X|CURRENT_FIX_Y|CURRENT_FIX_DURATION\n"
        "s|yard.png|1|200|100|196\ns|yard.png|2|600|400|196"
    ),
    "Data Viewer's samples": tabs(
        lines(
            "RECORDING_SESSION_LABEL|image|TIMESTAMP|LEFT_GAZE_X|LEFT_GAZE_Y|RIGHT_GAZE_X|RIGHT_GAZE_Y\n",
            lambda t, x, y: f"s|yard.png|{t}|.|.|{x}|{y}",
        )
    ),
    "SMI": tabs(
        lines(
            "## [BeGaze]\n## Subject:|s\nTime|Type|Trial|L POR X [px]|L POR Y [px]|Stimulus\n"
            "0|MSG|1|# Message: yard.png\n",
            lambda t, x, y: f"{1000 * t}|SMP|1|{x}|{y}|yard.png",
        )
    ),
    "SMI's events": (
        "[BeGaze]\nStimulus:\tyard.png\nTable Header for Fixations:\n"
        "Event Type,Trial,Number,Start,End,Duration,Location X,Location Y\n\n"
        "Table Header for Blinks:\nEvent Type,Trial\n"
        "Fixation L,1,1,0,196000,196000,200,100\nFixation R,1,1,0,196000,196000,209,100\n"
        "Saccade L,1,1,196000,204000,8000,200,100,600,400,9\nFixation L,1,2,204000,400000,196000,600,400\n"
    ),
    "Tobii Studio 3": tabs(
        lines(
            "MediaName|RecordingTimestamp|GazeEventType|"
            "GazePointX (ADCSpx)|GazePointY (ADCSpx)|"
            "GazePointX (MCSpx)|GazePointY (MCSpx)\n",
            lambda t, x, y: f"yard.png|{t}|Fixation|{x + 80}|{y}|{x}|{y}",
        )
    ),
    **{
        f"Tobii Pro Lab, {unit}": tabs(
            lines(
                "Recording timestamp|Sensor|Gaze point X|Gaze point Y|Presented Media name|Eye movement type\n",
                lambda t, x, y, scale=scale: (
                    f"{scale * t}|Eye Tracker|{x}|{y}|yard.png|Fixation\n{scale * t}|Mouse|||yard.png|"
                ),
            )
        )
        for unit, scale in (("ms", 1), ("us", 1000))
    },
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_two_fixations_and_their_picture(tmp_path, name):
    (tmp_path / "export.txt").write_text(EXPORTS[name])
    table = load_fixations(tmp_path / "export.txt", ppd=30).table
    assert table.select("image", "index", "x", "y", "duration_ms").rows() == [
        ("yard.png", index, *place, 196) for index, place in enumerate(TWO)
    ]


def test_pupils_surface_starts_at_its_bottom_left(tmp_path):
    head = "world_timestamp,gaze_timestamp,x_norm,y_norm,x_scaled,y_scaled,on_surf,confidence\n"
    text = lines(head, lambda t, x, y: f"0,{t / 1000},{(x + 0.5) / 800},{1 - (y + 0.5) / 600},1,1,True,0.9")
    (tmp_path / "surface.csv").write_text(text + "0,0.4,0.1,0.1,1,1,True,0.3")
    found = load_fixations(tmp_path / "surface.csv", RecordingFormat(screen=(800, 600)), ppd=30)
    np.testing.assert_allclose(found.table.select("x", "y"), TWO)
    assert "lost in 1 of 101" in found.notes[-1]


@pytest.mark.parametrize(
    "script",
    [
        "TRIALID 1|!V IMGLOAD FILL a.png|START|gaze|!V IMGLOAD FILL b.png|gaze|END",
        "!V TRIAL_VAR image a.png|START|gaze|END|!V TRIAL_VAR image b.png|START|gaze|END",
        "START|gaze|END|!V TRIAL_VAR image a.png|START|gaze|END|!V TRIAL_VAR image b.png",
        "TRIALID same|START|gaze|END|!V IMGLOAD FILL a.png|TRIALID same|START|gaze|END|!V IMGLOAD FILL b.png",
    ],
)
def test_eyelinks_fixations_go_to_the_picture_that_was_shown(tmp_path, script):
    forms = {"START": "START {} LEFT EVENTS", "END": "END {}", "gaze": "EFIX L {} 9 200 50.0 60.0 9"}
    text = "\n".join(forms.get(step, "MSG {} " + step).format(300 * n) for n, step in enumerate(script.split("|")))
    (tmp_path / "s.asc").write_text(text)
    table = load_fixations(tmp_path / "s.asc").table
    assert (table["image", "index"].rows(), table["trial"].n_unique()) == ([("a.png", 0), ("b.png", 0)], 2)


def test_eyelink_without_pymovements_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymovements.gaze", None)
    (tmp_path / "s.asc").write_text(EXPORTS["EyeLink"])
    with pytest.raises(GazecastError, match=r"pip install .gazecast\[eyelink"):
        load_samples(tmp_path / "s.asc")


def test_eyelinks_head_referenced_angles_are_not_taken_for_pixels(tmp_path):
    (tmp_path / "s.asc").write_text(EXPORTS["EyeLink"].replace("GAZE", "HREF"))
    with pytest.raises(InputError, match="HREF"):
        load_samples(tmp_path / "s.asc")


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("eyelink/example_eyelink_events.txt", 29578, (257720, 325.6, 232.6)),
        ("eyelink/eyelink_binocular_example.asc", 368, (1408660, 962.4, 540.15)),
        ("eyelink/eyelink_monocular_2khz_example.asc", 16, (2154556.5, 138.1, 132.8)),
        ("eyelink/eyelink_monocular_no_dummy_example.asc", 297, (643197, None, None)),
        ("eyelink/raccoons.asc", 433, (147946, 1006.9, 1189)),
        ("smi/didec_example.txt", 15, (70590726.108, 858.16, 516.11)),
        ("tobii/studio_P63-All-Data.tsv", 8, (606995, None, None)),
        ("pupil/gaze_positions.csv", 2054, (329367897.894, 500.513, 510.064)),
    ],
)
def test_real_samples(third_party, name, count, first):
    table = load_samples(third_party / "gaze/exports" / name, RecordingFormat(screen=(1000, 1000))).table
    assert (len(table), *table.row(0)[:3]) == pytest.approx((count, *first), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("smi/begaze_events_first1000.txt", 237, ("MT430PN56168", 0, 951.83, 791.4, 241.786)),
        ("tobii/studio_P62-Fixation-Data.tsv", 1482, ("P106", 0, 550, 453, 550)),
        ("tobii/prolab_glasses_excerpt.tsv", 1, ("Y1", 0, 1213, 735, 440.798)),
        ("pupil/fixations.csv", 36, ("", 0, 500.108, 510.217, 202.7645)),
    ],
)
def test_real_fixations(third_party, name, count, first):
    table = load_fixations(third_party / "gaze/exports" / name, RecordingFormat(screen=(1000, 1000))).table
    assert (len(table), *table.row(0)[1:6]) == pytest.approx((count, *first), abs=1e-3)


def test_our_fixations_are_where_an_eyelink_put_its_own(third_party):
    path = third_party / "gaze/exports/eyelink/example_eyelink_events.txt"
    theirs = np.array([line.split()[2:7] for line in re.findall("(?m)^EFIX.*", path.read_text())], float)
    theirs = theirs[theirs[:, 2] >= 100]
    starts, x, y = load_fixations(path, ppd=22).table.select("start_ms", "x", "y").to_numpy().T
    ours = np.searchsorted(starts, theirs[:, :2].mean(axis=1)) - 1
    assert np.mean(np.hypot(x[ours] - theirs[:, 3], y[ours] - theirs[:, 4]) < 0.5 * 22) > 0.95
