"""Tables of samples and fixations, as people save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import Fixations, InputError, RecordingFormat, load_fixations, load_samples

T = np.arange(0, 400, 4.0)
X, Y = np.where(T < 200, 150.5, 700.25), np.where(T < 200, 80.0, 500.0)
SCREEN = 1000, 600


def rows(header, *columns, mark=","):
    return "\n".join([header, *(mark.join(map(str, row)) for row in zip(*np.broadcast_arrays(*columns), strict=True))])


@pytest.fixture
def file(tmp_path):
    def write(text, name="gaze.csv", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


SAMPLES = {
    "plain": (rows("t_ms,x,y", T, X, Y), {}),
    "a spreadsheet": ("Run 1;;\r\n;;\r\n" + rows("T_MS;X;Y", T, X, Y, mark=";").replace(".", ",") + "\n;;", {}),
    "seconds": (rows("Gaze Y [px]\tGaze X [px]\tTime (s)", Y, X, T / 1000, mark="\t"), {}),
    "microseconds": (rows("timestamp [\N{MICRO SIGN}s],gazeX,gazeY", T * 1000, X, Y), {}),
    "a row of units": (rows("time,x,y\nms,px,px", T, X, Y), {}),
    "a given unit": (rows("time x y", T / 1000, X, Y, mark=" "), {"time_unit": "s"}),
    "no times": (rows("x,y", X, Y), {"rate": 250}),
    "other names": (
        rows("Zeit (ms),Höhe,Breite,x", T, Y, X, 1),
        {"columns": {"time": "zeit", "x": "Breite", "y": "Höhe"}},
    ),
    "row numbers and a trial's length": (rows("index,t_ms,x,y,duration", T / 4, T, X, Y, 400), {}),
    "a trial's onset and a stimulus": (rows("onset,pos_x,pos_y,t_ms,left_x,left_y", 0, 5, 5, T, X, Y), {}),
    "R": (rows('"t_ms" "x" "y"', [f'"{n}"' for n in range(1, 101)], T, X, Y, mark=" "), {}),
    "numpy": (rows("# t_ms x y", T, X, Y, mark=" "), {}),
    "times of day": (rows("time,x,y", [f"00:00:00.{t:03.0f}" for t in T], X, Y), {}),
    "inches": (rows("t_ms\tx\ty\tscreen", T, X, Y, '24" LCD', mark="\t"), {}),
    "a screen in centimetres": (rows("t_ms,x,y,screen_width_cm", T, X, Y, 52), {}),
    "an eye that changes": (rows("t_ms,eye,x,y", T, np.where(T < 99, "L", "both"), X, Y), {}),
    "heights": (
        rows("t_ms,x,y", T, (X - 499.5) / 600, (299.5 - Y) / 600),
        {"origin": "centre", "units": "heights", "screen": SCREEN},
    ),
    "backwards": (rows("t_ms,x,y", T[::-1], X[::-1], Y[::-1]), {}),
    "two eyes": (rows("t_ms,left_x,left_y,right_x,right_y", T, X - 30, Y, X + 30, Y), {}),
    "one of them": (rows("t_ms,lx,ly,rx,ry", T, X - 30, Y, X, Y), {"eye": "right"}),
    "a row for each": (
        rows("t_ms,eye,x,y", T.repeat(2), ["L", "R"] * 100, np.c_[X + 9, X].ravel(), Y.repeat(2)),
        {"eye": "right"},
    ),
    "from the bottom": (rows("t_ms,x,y", T, X, 599 - Y), {"origin": "bottom-left", "screen": SCREEN}),
    "from the centre": (rows("t_ms,x,y", T, X - 499.5, 299.5 - Y), {"origin": "centre", "screen": SCREEN}),
    "fractions": (
        rows("t_ms,x_norm,y_norm", T, (X + 0.5) / 1000, (Y + 0.5) / 600),
        {"origin": "top-left", "screen": SCREEN},
    ),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", SAMPLES)
def test_samples_read_the_same_however_they_were_saved(file, name, encoding):
    text, options = SAMPLES[name]
    table = load_samples(file(text, encoding=encoding), RecordingFormat(**options)).table
    np.testing.assert_allclose(table.select("t_ms", "x", "y"), np.c_[T, X, Y], atol=1e-9)


@pytest.mark.parametrize("mark", ["", "NaN", "NA", ".", "0", "-1", "-32768"])
def test_lost_samples_are_lost_however_they_are_marked(file, mark):
    x, y = (np.where(T == 40, mark, axis.astype(str)) for axis in (X, Y))
    assert load_samples(file(rows("t_ms,x,y", T, x, y))).table["x"].is_null().arg_true().to_list() == [10]


def test_losing_one_eye_makes_no_saccade(file):
    left = np.where((T > 60) & (T < 120), np.nan, X - 30)
    found = load_fixations(file(rows("t_ms,lx,ly,rx,ry", T, left, Y, X + 30, Y)), ppd=30)
    assert found.table["x"].to_list() == [150.5, 700.25]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (rows("time,x,y", T / 1000, X, Y), {}, r"no unit. For samples, give --time-unit s \(250 Hz\)"),
        (rows("times,x,y", T, X, Y), {}, "no unit"),
        (rows("t_ms,x,y", T * 1000, X, Y), {}, "0.25 samples a second.*--time-unit us.*--rows fixations"),
        (rows("x,y", X, Y), {}, "no column of times"),
        (rows("t_ms,x,y", T, X / 1000, Y / 600), {}, "too small to be pixels"),
        (rows("t_ms,x,y", T, T - 300, 200 - T), {}, "negative.*--origin centre"),
        (rows("t_ms,x,y", T, X, Y), {"origin": "centre"}, "--screen"),
        (rows("t_ms,x_norm,y_norm", T, X / 1000, Y / 600), {"screen": SCREEN}, "--origin"),
        (rows("t_ms,x (deg),y (deg)", T, X, Y), {}, "in degrees"),
        (rows("t_ms,x,y,x", T, X, Y, X), {}, "both 'x' and 'x'"),
        (rows("t_ms,a,b", T, X, Y), {}, "--column x="),
        (rows("t_ms,x,y", T, X, Y), {"columns": {"subject": "vp"}}, "no column 'vp'.*t_ms, x, y"),
        (rows("t_ms,x,y", T, X, Y) + "\n400,far,3", {}, "line 102: x is 'far'"),
        (rows("t_ms,x,y", T, X, Y) + "\n,2,3", {}, "line 102: t_ms has no number"),
        (rows("t_ms,vp,x,y", T.repeat(2), [1, 2] * 100, X.repeat(2), Y.repeat(2)), {}, "same time.*--column subject"),
        (rows("subject,t_ms,x,y", np.where(T, "", "s1"), T, X, Y), {}, "line 3: subject is empty"),
        (rows("t_ms,x,y,fix_x,fix_y", T, X, Y, 5, 5), {}, "both 'x' and 'fix_x'"),
        (rows("t_ms,x,y", T, X, Y), {"eye": "right"}, "right eye"),
        (rows("t_ms,x,y", T, X, Y), {"units": "halves", "origin": "centre"}, "too large"),
        ("t_ms,x,y\n", {}, "no rows"),
        ("start_ms,duration_ms,x,y\n0,200,5,5", {}, "holds fixations"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(file, text, options, cause):
    with pytest.raises(InputError, match=f"gaze.csv.*{cause}"):
        load_samples(file(text), RecordingFormat(**options))


def test_people_pictures_and_repeats_are_trials_of_their_own(file):
    shown = [("p1", "a", 0), ("p1", "", 400), ("p1", "b", 2000), ("p1", "a", 4000), ("p2", "a", 0), ("p2", "a", 0)]
    text = "\n".join(rows("Participant,Stimulus,t_ms,x,y", who, what, T + when, X, Y) for who, what, when in shown)
    found = load_fixations(file(text), ppd=30)
    assert found.table.filter(index=1).select("subject", "image", "trial").rows() == [
        *(("p1", "a", "1"), ("p1", "a", "2"), ("p1", "b", "")),
        *(("p2", "a", "1"), ("p2", "a", "2")),
    ]
    assert "100 rows name no picture" in found.notes[1]


def test_files_are_people_unless_their_names_say_more(file):
    paths = [file(SAMPLES["plain"][0], name) for name in ("ann/7_old_town.csv", "bo/7_old_town.csv", "bo/8_yard.csv")]

    def labels(some, **options):
        return load_fixations(some, RecordingFormat(**options), ppd=30).table.filter(index=0)["subject", "image"].rows()

    assert labels(paths[1:], image="a.png") == [("7_old_town", "a.png"), ("8_yard", "a.png")]
    assert labels(paths, file_names="{subject}/{trial}_{image}") == [
        ("ann", "old_town"),
        ("bo", "old_town"),
        ("bo", "yard"),
    ]
    with pytest.raises(InputError, match="does not fit"):
        labels(paths, file_names="{subject}-{image}")


@pytest.mark.parametrize(
    "text",
    [
        "image,subject,index,x,y,duration_ms\n007,s1,0,10,20,250\n007,s1,1,30.5,-4,125",
        "Picture;Observer;Fixation number;Fix X;Fix Y;Duration (s)\n007;s1;1;10;20;0,25\n007;s1;2;30,5;-4;0,125",
        "image,subject,type,x,y,duration_ms\n007,s1,Fix,10,20,250\n007,s1,Blink,0,0,90\n007,s1,Fix,30.5,-4,125",
        "image,subject,start_s,end_ms,x,y\n007,s1,1,1250,10,20\n007,s1,2,2125,30.5,-4",
        "stimulus,participant,onset_ms,end_ms,x,y\n007,s1,0,250,10,20\n007,s1,300,425,30.5,-4",
        "image,subject,t_ms,duration_ms,x,y\n007,s1,0,250,10,20\n007,s1,300,125,30.5,-4\n007,s1,500,100,,",
    ],
)
def test_fixations_read_the_same_however_they_were_saved(file, text):
    table = load_fixations(file(text)).table
    assert table[:, :6].rows() == [("007", "s1", 0, 10, 20, 250), ("007", "s1", 1, 30.5, -4, 125)]


@pytest.mark.parametrize("text", ["x,y,duration_ms\n512.347,384.125,250", "x;y;duration_ms\n512,347;384,125;250"])
def test_three_decimals_are_not_taken_for_thousands(file, text):
    assert load_fixations(file(text)).table["x", "y"].rows() == [(512.347, 384.125)]


def test_samples_are_not_taken_for_fixations_when_their_clock_is_unknown(file):
    with pytest.raises(InputError, match="no column of times"):
        load_fixations(file(rows("Zeit,x,y", T, X, Y)))
    assert len(load_fixations(file(rows("Zeit,x,y", T, X, Y)), RecordingFormat(rows="fixations"))) == len(T)


def test_a_picture_that_comes_back_has_a_first_fixation_again(file):
    found = load_fixations(file(rows("image,x,y", list("aabbaa"), range(10, 16), 30)))
    assert found.table["index"].to_list() == [0, 1, 0, 1, 0, 1]


@pytest.mark.parametrize("index", [[1, 2, 1, 2], [0, 1, 2, 3], [7, 7, 3, 3]])
def test_trials_in_memory_are_numbered_from_0_too(index):
    found = Fixations({"Subject": list("aabb"), "index": index, "x": 5, "y": 5})
    assert found.table["index"].to_list() == [0, 1, 0, 1]


def test_a_duration_with_no_unit_is_left_out_and_not_guessed(file):
    found = load_fixations(file("x,y,duration\n10,20,250"))
    assert found.table["duration_ms"].to_list() == [None]
    assert "--time-unit" in found.notes[0]


@given(
    st.lists(
        st.tuples(st.from_regex(r"[=+\-@'a,;\"é][a-c\"', =]{0,5}[ab]", fullmatch=True), st.floats(3, 1e4)), min_size=1
    )
)
def test_fixations_read_back_exactly_and_are_no_formulas(tmp_path_factory, named):
    path, (names, x) = tmp_path_factory.getbasetemp() / "fixations.csv", zip(*named, strict=True)
    saved = Fixations({"image": names, "subject": names, "x": x, "y": x, "duration_ms": x})
    saved.save(path)
    assert load_fixations(path).table.equals(saved.table)
    assert not any(line.lstrip('"')[0] in "=+-@" for line in path.read_text("utf-8").splitlines())
