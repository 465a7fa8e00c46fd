from pathlib import Path

import pytest

from gazecast import InputError
from gazecast.sim.folders import LEDGER, LOCK, UNFINISHED, check_folder, whole_result


def write(folder, **files):
    with whole_result(folder) as staging:
        for name, text in files.items():
            (staging / name).write_text(text)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name not in (LEDGER, LOCK)}


def test_a_run_replaces_its_own_files_and_keeps_all_others(tmp_path):
    (tmp_path / "mine").write_text("notes")
    write(tmp_path, a="1", b="1")
    write(tmp_path, a="2")
    write(tmp_path, b="3")
    assert contents(tmp_path) == {"mine": "notes", "a": "2", "b": "3"}


@pytest.mark.parametrize(("written_before", "cause"), [(False, "not written by"), (True, "changed since")])
def test_a_users_file_of_the_same_name_is_never_overwritten(tmp_path, written_before, cause):
    if written_before:
        write(tmp_path, a="1")
    (tmp_path / "a").write_text("edited")
    with pytest.raises(InputError, match=cause):
        check_folder(tmp_path, ["a"])
    with pytest.raises(InputError, match=cause):
        write(tmp_path, a="2", b="2")
    assert contents(tmp_path) == {"a": "edited"}


def test_a_failed_run_leaves_the_earlier_result_or_nothing(tmp_path):
    write(tmp_path / "earlier", a="1")
    for name in ("earlier", "fresh"):
        with pytest.raises(InputError, match="No space left"), whole_result(tmp_path / name) as staging:
            (staging / "a").write_text("2")
            raise OSError(28, "No space left on device")
    assert contents(tmp_path / "earlier") == {"a": "1"}
    assert not (tmp_path / "fresh").exists()


@pytest.mark.parametrize("failing_move", range(1, 6))
def test_an_interruption_while_files_move_is_undone(tmp_path, monkeypatch, failing_move):
    write(tmp_path, a="1", b="1")
    moves, replace = [], Path.replace

    def interrupted(source, target):
        moves.append(source)
        if len(moves) == failing_move:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, a="2", b="2")
    assert contents(tmp_path) == {"a": "1", "b": "1"}
    write(tmp_path, a="3", b="3")
    assert contents(tmp_path) == {"a": "3", "b": "3"}


def test_inner_folders_are_replaced_too_and_outdated_ones_go(tmp_path):
    for names in (["a/1", "b/c/1", "d/1"], ["a/2"]):
        with whole_result(tmp_path / "out", outdates=["*"]) as staging:
            for name in names:
                (staging / name).parent.mkdir(parents=True)
                (staging / name).write_text(name)
        (tmp_path / "out/d/mine").write_text("notes")
    assert sorted(path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.glob("out/**/[!.]*")) == [
        "a", "a/2", "d", "d/mine",
    ]  # fmt: skip


def test_two_runs_at_once_leave_one_whole_result(tmp_path):
    with whole_result(tmp_path / "out") as staging:
        for name in "ab":
            (staging / name).write_text("slow")
        check_folder(tmp_path / "out", "ab")
        write(tmp_path / "out", a="quick", b="quick")
    assert contents(tmp_path / "out") == {"a": "slow", "b": "slow"}


def test_what_a_killed_run_left_is_cleared_away(tmp_path):
    (tmp_path / f"{UNFINISHED}killed/new").mkdir(parents=True)
    check_folder(tmp_path / "out", "a")
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_made_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").write_text("")
    for folder in (tmp_path / "file", tmp_path / "file" / "inside"):
        with pytest.raises(InputError, match=r"Cannot write to .* -o"):
            check_folder(folder, ["a"])


def test_waypoints_do_not_change_under_a_table_that_refers_to_them(tmp_path):
    write(tmp_path, **{"waypoints.csv": "1", "placements.csv": "1"})
    write(tmp_path, **{"waypoints.csv": "1", "links.csv": "1"})
    with pytest.raises(InputError, match=r"placements\.csv refers to"):
        write(tmp_path, **{"waypoints.csv": "2", "links.csv": "2"})
    assert set(contents(tmp_path).values()) == {"1"}
