"""Every example in the docs and the docstrings runs."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import gazecast
from gazecast.scenes.demo import save_demo_level

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def python_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(python_in, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("gazecast-out/demo").mkdir(parents=True)
    save_demo_level(Path("gazecast-out/demo/town.glb"))
    exec("\n".join(python_in(page)), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_api_page_lists_every_public_name():
    listed = re.findall(r"`(\w+)`", (ROOT / "docs/api.md").read_text("utf-8").split("## Names")[1])
    assert set(gazecast.__all__) <= set(listed)


def test_docstring_examples_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = {name: getattr(gazecast, name) for name in gazecast.__all__}
    names = [
        found.name for found in pkgutil.walk_packages(gazecast.__path__, "gazecast.") if "__main__" not in found.name
    ]
    results = [doctest.testmod(importlib.import_module(name), extraglobs=public) for name in ("gazecast", *names)]
    assert sum(result.attempted for result in results) > 10
    assert not any(result.failed for result in results)
