import pytest

from tests.worlds import box, floor, write_obj


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Writes study.toml, of some views of yard.obj, in the current folder."""
    monkeypatch.chdir(tmp_path)
    write_obj(tmp_path / "yard.obj", floor(-8, -2, 8, 25), box((-3, 14, 0), (0, 14.3, 1.1), node="wall"))

    def study(top="", tables="", count=3):
        views = (f'[[views]]\nname = "v{n}"\neye = [{n / 10}, 0, 1.7]\nlook_at = [0, 20, 1]\n' for n in range(count))
        (path := tmp_path / "study.toml").write_text(
            f'level = "yard.obj"\nsize = "160x100"\n{top}\n{"".join(views)}{tables}'
        )
        return path

    return study
